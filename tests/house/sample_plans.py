"""Plans to build: one written out, and seeded random ones with every awkward feature."""

import cmath
import random
from itertools import accumulate, combinations, pairwise
from typing import Any

from shapely import LineString, Point, Polygon, box, unary_union

Json = dict[str, Any]

INDOOR_TYPES = ["living_room", "bedroom", "kitchen", "bathroom", "corridor", "study", "storage"]
OPEN_AIR = {"balcony", "courtyard"}


def rectangle(left: float, near: float, right: float, far: float) -> list[list[float]]:
    return [[left, near], [right, near], [right, far], [left, far]]


def flat() -> Json:
    return {
        "version": 1,
        "rooms": [
            {"id": "living", "type": "living_room", "polygon": rectangle(0, 0, 4, 5), "tags": ["start"]},
            {"id": "kitchen", "type": "kitchen", "polygon": rectangle(4, 0, 7, 2)},
            {"id": "bed", "type": "bedroom", "polygon": rectangle(4, 2, 7, 5), "label": "Guest room"},
            {"id": "deck", "type": "balcony", "polygon": rectangle(0, 5, 3, 6.5)},
        ],
        "doors": [
            {"between": ["outside", "living"], "kind": "door", "segment": [[0.3, 0], [1.3, 0]]},
            {"between": ["living", "bed"], "kind": "door", "segment": [[4, 2.1], [4, 2.9]], "tags": ["locked"]},
            {"between": ["living", "kitchen"], "kind": "open", "segment": [[4, 0], [4, 2]]},
            {"between": ["living", "deck"], "kind": "door", "segment": [[2.1, 5], [2.9, 5]]},
        ],
        "windows": [
            {"room": "living", "segment": [[0, 1.5], [0, 3.5]]},
            {"room": "bed", "segment": [[7, 2.9], [7, 4.1]]},
        ],
    }


def random_plan(seed: int, size: int = 4) -> Json:
    """L, T and U rooms with T-junctions, open-air rooms, and doors 0.1 m from corners. Half have slanted walls."""
    chance = random.Random(seed)
    while not (plan := _attempt(chance, size)):
        pass
    return plan


def _attempt(chance: random.Random, size: int) -> Json | None:
    xs, ys = (list(accumulate(chance.randint(5, 14) / 4 for _ in range(size + 1))) for _ in "xy")
    cells = [(x, y) for x in range(size) for y in range(size) if chance.random() < 0.82]
    chance.shuffle(cells)
    owner: dict[tuple[int, int], int] = {}
    for x, y in cells:
        near = [owner[cell] for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if cell in owner]
        owner[x, y] = chance.choice(near) if near and chance.random() < 0.6 else len(owner)
    shapes = {
        f"room_{number}": unary_union(
            [box(xs[x], ys[y], xs[x + 1], ys[y + 1]) for (x, y), own in owner.items() if own == number]
        ).simplify(0)
        for number in sorted(set(owner.values()))
    }
    whole = unary_union(list(shapes.values()))
    if whole.geom_type != "Polygon" or whole.interiors or any(shape.interiors for shape in shapes.values()):
        return None
    slanted = chance.random() < 0.5
    if slanted:
        cuts = [
            Polygon([(x - a, y), (x, y - b), (x + a, y), (x, y + b)])
            for x, y in whole.convex_hull.exterior.coords[:-1]
            for a, b in [(chance.uniform(0.25, 0.45), chance.uniform(0.25, 0.45))]
            if chance.random() < 0.6
        ]
        shapes = {name: shape.difference(unary_union(cuts)) for name, shape in shapes.items()}
        whole = unary_union(list(shapes.values()))

    types = {name: chance.choice(INDOOR_TYPES) for name in shapes}
    for name in list(shapes)[1:]:
        if chance.random() < 0.2:
            types[name] = "balcony" if shapes[name].intersection(whole.exterior).length else "courtyard"
    doors, reached = [], {name: {name} for name in shapes}
    pairs = list(combinations(shapes, 2))
    chance.shuffle(pairs)
    for first, second in pairs:
        wall = _longest_shared(shapes[first], shapes[second])
        if wall and (second not in reached[first] or chance.random() < 0.2):
            kind = "open" if chance.random() < 0.25 else "door"
            segment = [list(end) for end in wall.coords] if kind == "open" else _door_on(wall, chance)
            doors.append({"between": [first, second], "kind": kind, "segment": segment})
            reached |= dict.fromkeys(joined := reached[first] | reached[second], joined)
    outer = [(name, wall) for name, shape in shapes.items() if (wall := _longest_shared(shape, whole))]
    if len(reached[next(iter(shapes))]) < len(shapes):
        return None
    name, wall = outer.pop(chance.randrange(len(outer)))
    doors.append({"between": ["outside", name], "kind": "door", "segment": _door_on(wall, chance)})
    windows = [
        {"room": name, "segment": _stretch(wall, wall.length * 0.2, wall.length * 0.8)}
        for name, wall in outer
        if types[name] not in OPEN_AIR
    ]
    rooms = [
        {"id": name, "type": types[name], "polygon": shape.exterior.coords[:-1][:: 1 if shape.exterior.is_ccw else -1]}
        for name, shape in shapes.items()
    ]
    plan = {"version": 1, "rooms": rooms, "doors": doors, "windows": windows}
    shear, turn = (chance.choice([0, 0.3]), chance.choice([0, 0.5])) if slanted else (0, 0)
    return turned(plan, turn, shear)


def _longest_shared(first: Polygon, second: Polygon) -> LineString | None:
    first_walls, second_walls = (
        [LineString(wall) for wall in pairwise(shape.simplify(0).exterior.coords)] for shape in (first, second)
    )
    shared = [a.intersection(b) for a in first_walls for b in second_walls]
    return max((wall for wall in shared if wall.length > 1.05), key=lambda wall: wall.length, default=None)


def _stretch(wall: LineString, start: float, end: float) -> list[list[float]]:
    points: list[Point] = [wall.interpolate(start), wall.interpolate(end)]
    return [[point.x, point.y] for point in points]


def _door_on(wall: LineString, chance: random.Random) -> list[list[float]]:
    start = chance.choice([0.1, wall.length - 0.9, (wall.length - 0.8) / 2])
    return _stretch(wall, start, start + 0.8)


def _room(name: str, kind: str, storey: int, polygon: list[list[float]]) -> Json:
    return {"id": name, "type": kind, "storey": storey, "polygon": polygon}


def _door(first: str, second: str, start: list[float], end: list[float], kind: str = "door") -> Json:
    return {"between": [first, second], "kind": kind, "segment": [start, end]}


def villa() -> Json:
    """A cellar and two storeys. The upper one leaves a wing open, and has a terrace over the kitchen."""
    well = rectangle(0, 2, 2.2, 6.3)
    return {
        "version": 1,
        "rooms": [
            _room("hall", "entrance", 0, rectangle(0, 0, 4, 2)),
            _room("living", "living_room", 0, [[2.2, 2], [4, 2], [4, 0], [8, 0], [8, 6.3], [2.2, 6.3]]),
            _room("kitchen", "kitchen", 0, rectangle(4, -2.5, 8, 0)),
            _room("wing", "study", 0, rectangle(8, 1, 12.5, 5)),
            _room("stairs_0", "stairs", 0, well),
            _room("stairs_1", "stairs", 1, well),
            _room("landing", "corridor", 1, rectangle(0, 0, 4, 2)),
            _room("bed", "bedroom", 1, [[2.2, 2], [4, 2], [4, 0], [8, 0], [8, 6.3], [2.2, 6.3]]),
            _room("terrace", "balcony", 1, rectangle(4, -2.5, 8, 0)),
            _room("stairs_cellar", "stairs", -1, well),
            _room("cellar", "storage", -1, rectangle(-1, -1, 4, 2)),
        ],
        "doors": [
            _door("outside", "hall", [1.5, 0], [2.5, 0]),
            _door("hall", "living", [4, 0.5], [4, 1.4]),
            _door("living", "kitchen", [5, 0], [7, 0], "open"),
            _door("living", "wing", [8, 2], [8, 2.9]),
            _door("hall", "stairs_0", [0, 2], [2.2, 2], "open"),
            _door("stairs_1", "landing", [0.6, 2], [1.5, 2]),
            _door("stairs_1", "bed", [2.2, 2.4], [2.2, 3.3]),
            _door("bed", "terrace", [5, 0], [5.9, 0]),
            _door("stairs_cellar", "cellar", [0.1, 2], [0.9, 2]),
            {"between": ["stairs_1", "stairs_0"], "kind": "stairs"},
            {"between": ["stairs_cellar", "stairs_0"], "kind": "stairs"},
        ],
        "windows": [
            {"room": "bed", "segment": [[8, 2.4], [8, 3.6]]},
            {"room": "wing", "segment": [[9.5, 1], [11, 1]]},
            {"room": "stairs_0", "segment": [[0.5, 6.3], [1.7, 6.3]]},
        ],
    }


def rotunda(sides: int, seed: int) -> Json:
    """Four rooms in an oval or ragged outline with a multiple of four sides, which holds a window where one fits."""
    chance = random.Random(seed)
    stretch, raggedness = chance.uniform(1, 1.4), chance.choice([0, 0.06])
    circle = [cmath.rect(5 * (1 + chance.uniform(0, raggedness)), cmath.tau * k / sides) for k in range(sides)]
    outline = [[stretch * point.real, point.imag] for point in circle]
    plan: Json = {"version": 1, "rooms": [], "doors": [], "windows": []}
    for quarter in range(4):
        name = f"room_{quarter}"
        arc = (outline + outline[:1])[quarter * sides // 4 : (quarter + 1) * sides // 4 + 1]
        plan["rooms"].append(_room(name, "room", 0, [[0, 0], *arc]))
        plan["doors"].append(_door(name, f"room_{(quarter + 1) % 4}", *_stretch(LineString([(0, 0), arc[-1]]), 2, 2.9)))
        wall = LineString(arc[:2])
        plan["windows"].append({"room": name, "segment": _stretch(wall, 0.15 * wall.length, 0.85 * wall.length)})
    return turned(plan, chance.uniform(0, 1))


def stairwell(polygon: list[list[float]], *doors: list[list[float]]) -> Json:
    """A storey for each door, which runs counter-clockwise along the polygon and leads to a room of its own."""
    plan: Json = {"version": 1, "rooms": [], "doors": []}
    for storey, (start, end) in enumerate(doors):
        stairs, room = f"stairs_{storey}", f"room_{storey}"
        origin, along = complex(*start), complex(*end) - complex(*start)
        corners = [origin + along * complex(x, y) for x, y in rectangle(-0.1, -2, 1.1, 0)]
        plan["rooms"] += [_room(room, "room", storey, [[p.real, p.imag] for p in corners])]
        plan["rooms"] += [_room(stairs, "stairs", storey, polygon)]
        plan["doors"] += [_door(stairs, room, start, end)]
        plan["doors"] += [{"between": [f"stairs_{storey - 1}", stairs], "kind": "stairs"}] * bool(storey)
    return plan


def stair_tower(polygon: list[list[float]], doors: list[list[list[list[float]]]]) -> Json:
    """A stairwell alone, with each storey's doors to the outside."""
    rooms = [_room(f"stairs_{storey}", "stairs", storey, polygon) for storey in range(len(doors))]
    flights = [{"between": [lower["id"], upper["id"]], "kind": "stairs"} for lower, upper in pairwise(rooms)]
    ways_in = [_door("outside", room["id"], *door) for room, own in zip(rooms, doors, strict=True) for door in own]
    return {"version": 1, "rooms": rooms, "doors": ways_in + flights}


def random_stairwell(chance: random.Random) -> tuple[list[list[float]], list[list[list[list[float]]]]]:
    """A polygon, often barely large enough, and each storey's doors: square, L-shaped, cut or round, and turned."""
    width, length = chance.uniform(1, 3.6), chance.uniform(3, 6)
    leg = chance.uniform(1, 1.5)
    corners = chance.choice(
        [
            rectangle(0, 0, width, length),
            rectangle(0, 0, width, length),
            [[0, 0], [width + 1.5, 0], [width + 1.5, leg], [leg, leg], [leg, length], [0, length]],
            [[0, 0], [width, 0], [width + 0.6, length - leg], [width - 0.5, length], [0, length]],
            [[(point := cmath.rect(length / 2, k * cmath.pi / 4)).real, point.imag] for k in range(8)],
        ]
    )
    turn = cmath.rect(1, chance.choice([0, chance.uniform(0, 6)]))
    points = [complex(x, y) * turn for x, y in corners]
    polygon = [[round(point.real, 4), round(point.imag, 4)] for point in points]
    walls = [wall for ends in pairwise(polygon + polygon[:1]) if (wall := LineString(ends)).length > 0.95]
    doors = []
    for _ in range(chance.choice([2, 2, 3])):
        doors.append([])
        for wall in chance.sample(walls, min(chance.choice([1, 1, 2, 3]), len(walls))):
            size = min(chance.choice([0.7, 0.9, 1.8]), wall.length - 0.2)
            last = wall.length - 0.1 - size
            start = chance.choice([0.1, last, chance.uniform(0.1, last)])
            doors[-1].append(_stretch(wall, start, start + size))
    return polygon, doors


def turned(plan: Json, angle: float, shear: float = 0.0) -> Json:
    """Sheared, turned about its origin and rounded, as a plan file is."""

    def moved(item: Json) -> Json:
        changed = dict(item)
        for key in {"polygon", "segment"} & item.keys():
            points = [complex(x + shear * y, y) * cmath.rect(1, angle) for x, y in item[key]]
            changed[key] = [[round(point.real, 4), round(point.imag, 4)] for point in points]
        return changed

    return plan | {key: [moved(item) for item in plan.get(key, [])] for key in ("rooms", "doors", "windows")}


# The form that each calls for, and the plan.
STAIRWELLS = {
    "usual": ("U", stairwell(rectangle(0, 0, 2.2, 4.3), [[0, 1.3], [0, 0.4]], [[2.2, 0.4], [2.2, 1.3]])),
    "tight": ("U", stairwell(rectangle(0, 0, 2, 3.1), [[0.1, 0], [1, 0]], [[1, 0], [1.9, 0]])),
    "long": ("straight", stairwell(rectangle(0, 0, 1.2, 6.5), [[0.1, 0], [1, 0]], [[0, 6.4], [0, 5.5]])),
    "gallery": (
        "straight",
        stairwell(rectangle(0, 0, 2.2, 7), [[0.1, 0], [1, 0]], [[1.5, 7], [0.6, 7]], [[2.2, 3], [2.2, 3.9]]),
    ),
    "corner": (
        "L",
        stairwell(
            [[0, 0], [4.4, 0], [4.4, 4.4], [3.2, 4.4], [3.2, 1.2], [0, 1.2]],
            [[0, 1.05], [0, 0.15]],
            [[4.25, 4.4], [3.35, 4.4]],
        ),
    ),
    "slanted": ("U", stairwell([[0, 0], [3, 0], [3.6, 4], [2, 5.6], [0, 5]], [[1, 0], [1.9, 0]], [[0, 1.2], [0, 0.3]])),
}
