"""Random programmes for flats, houses and game levels: which rooms, how large, joined how."""

from dataclasses import dataclass, field
from random import Random

import networkx as nx

from housediffusion_blender.catalog.kinds.inventing import invent
from housediffusion_blender.catalog.room_types import BASES, ROOM_TYPES
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram
from model_server.floorplan.layout import OUTSIDE, Conditioning, Link

HALLS = ("corridor", "entrance")
ROOMY = {"garage": 26, "stairs": 11}  # m², with a margin around a car or two flights
WET = ("kitchen", "bathroom", "utility")


@dataclass
class Programme:
    """A conditioning with sizes. Every room but the first opens off an earlier one, its parent."""

    rng: Random
    scale: float = 1.0
    spare_doors: int = 0  # added after layout, between rooms that happen to touch
    any_pair: bool = False  # whether spare doors may join rooms of any type
    winged: bool = False  # whether each corridor is a wing of its own
    conditioning: Conditioning = field(default_factory=lambda: Conditioning([], []))
    areas: list[float] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)

    def add(self, name: str, parent: int = OUTSIDE, open_odds: float = 0.01, area: float | None = None) -> int:
        """Add a room with a door to its parent, and return its number."""
        kind, room = ROOM_TYPES[name], len(self.areas)
        area = area or ROOMY.get(name)
        wanted = (area or kind.typical_area) * self.scale * self.rng.lognormvariate(0, 0.14)
        self.areas.append(min(max(wanted, 1.3 * kind.area[0], 2.2), 0.85 * (kind.area[1] or 99)))
        self.conditioning.types.append(name)
        self.parents.append(parent)
        if parent != OUTSIDE:
            self.join(room, parent, open_odds)
        return room

    def maybe(self, odds: float, name: str, parent: int, open_odds: float = 0.01) -> int | None:
        """`add`, with some odds."""
        return self.add(name, parent, open_odds) if self.chance(odds) else None

    def join(self, a: int, b: int, open_odds: float = 0.0) -> None:
        if not any({a, b} == {link.a, link.b} for link in self.conditioning.links):
            self.conditioning.links.append(Link(a, b, "open" if self.chance(open_odds) else "door"))

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def count(self, *weights: float) -> int:
        """0, 1, 2... with these weights."""
        return self.rng.choices(range(len(weights)), weights)[0]

    def bedroom(self, parent: int, bathroom: float, balcony: float = 0.0, closet: float = 0.04) -> int:
        room = self.add("bedroom", parent)
        self.maybe(bathroom, "bathroom", room)
        self.maybe(closet, "storage", room)
        self.maybe(balcony, "balcony", room, 0.1)
        return room


def storey_of(kind: str, rng: Random) -> Programme:
    """Any one storey of a building of a kind in the catalog, as `invent` and the panel make it."""
    storeys = Diagram.model_validate(invent(kind, rng.getrandbits(32))).storeys()
    level = rng.choice([level for level in storeys if level <= 1])  # those higher up are like the first
    return _programme_for(storeys[level], rng)


def _programme_for(storey: Diagram, rng: Random) -> Programme:
    """Its rooms as bases, in an order in which each opens off an earlier one. Of separate units, the first."""
    programme = Programme(rng, rng.uniform(0.9, 1.15))
    types = storey.room_types()
    doors = [door for door in storey.doors if door.kind in ("door", "open")]
    graph: nx.Graph = nx.Graph([door.between for door in doors if OUTSIDE_ID not in door.between])
    graph.add_node(first := storey.rooms[0].id)
    numbers = {OUTSIDE_ID: OUTSIDE}
    for parent, room in [(OUTSIDE_ID, first), *nx.bfs_edges(graph, first)]:
        room_type = types[room]
        numbers[room] = len(programme.areas)
        programme.parents.append(numbers[parent])
        programme.conditioning.types.append(room_type.base)
        area = max(room_type.typical_area, ROOMY.get(room_type.base, 0))
        programme.areas.append(max(area * programme.scale * rng.lognormvariate(0, 0.1), 2.2))
        if room_type.name != room_type.base:
            programme.conditioning.named_types[numbers[room]] = room_type
    for door in doors:
        if numbers.keys() >= set(door.between):
            ends = [numbers[end] for end in door.between]
            programme.join(max(ends), min(ends), door.kind == "open")
    return programme


def open_flat(rng: Random) -> Programme:
    """Everything opens off the living room, which includes the halls."""
    flat = Programme(rng, rng.uniform(0.9, 1.3), spare_doors=rng.random() < 0.08)
    bedrooms = flat.count(0, 2, 4, 5, 1)
    living = flat.add("living_room", area=28 + 5 * bedrooms)
    flat.join(living, OUTSIDE)
    bathroom, balcony = rng.choice((0.4, 0.7, 0.95)), rng.choice((0.1, 0.4, 0.8))
    for _ in range(bedrooms):
        flat.bedroom(living, bathroom, balcony)
    flat.maybe(0.06, "balcony", flat.add("kitchen", living, 0.55))
    for _ in range(max(flat.count(6, 4, 0.7), "bathroom" not in flat.conditioning.types)):
        flat.add("bathroom", living)
    flat.maybe(0.12, "storage", living)
    flat.maybe(0.05, rng.choice(("study", "dining_room", "utility")), living, 0.3)
    for _ in range(flat.count(5, 4.5, 1)):
        flat.add("balcony", living, 0.1)
    return flat


def hall_flat(rng: Random) -> Programme:
    """Rooms open off one or two halls."""
    flat = Programme(rng, rng.uniform(0.8, 1.1))
    flat.spare_doors = flat.count(5, 3, 1.5)
    halls = [flat.add("corridor" if flat.chance(0.85) else "entrance")]
    if flat.chance(0.18):
        halls.append(flat.add("corridor", halls[0], 0.4))
    living = flat.add("living_room", rng.choice(halls), 0.6, area=37) if flat.chance(0.7) else None
    flat.join(living if living and flat.chance(0.1) else halls[0], OUTSIDE)
    kitchen = flat.add("kitchen", living, 0.75) if living and flat.chance(0.6) else flat.add("kitchen", halls[-1], 0.4)
    sunny = [living or kitchen]
    for _ in range(flat.count(0, 3, 4, 4, 2, 0.3)):
        sunny.append(flat.bedroom(sunny[0] if flat.chance(0.17) else rng.choice(halls), bathroom=0.1))
    for _ in range(flat.count(0, 5, 5)):
        flat.add("bathroom", living if living and flat.chance(0.1) else rng.choice(halls))
    flat.maybe(0.3, "storage", rng.choice(halls))
    flat.maybe(0.08, "study", rng.choice(halls))
    for _ in range(flat.count(2, 6, 1.5)):
        first = sunny[0] if flat.chance(0.65) else rng.choice(sunny)
        others = rng.sample(sunny, min(flat.count(4, 4, 2), len(sunny)))
        balcony = flat.add("balcony", first, area=8 + 3 * len(others))
        for other in others:
            flat.join(balcony, other)
        flat.maybe(0.1, "storage", balcony)
    return flat


def house(rng: Random, wings: int = 1, stairs: float = 0.1) -> Programme:
    """A hall, day rooms, service rooms, and bedrooms along one corridor for each wing."""
    home = Programme(rng, rng.uniform(0.82, 1.15), spare_doors=rng.random() < 0.15, winged=wings > 1)
    hall = home.add("entrance")
    home.join(hall, OUTSIDE)
    living = home.add("living_room", hall, 0.15)
    dining = home.maybe(0.55, "dining_room", living, 0.5)
    kitchen = home.add("kitchen", dining or living, 0.6, area=13)
    if home.chance(0.5):
        home.join(kitchen, hall)
    corridors: list[int] = []
    for _ in range(wings):
        corridors.append(home.add("corridor", rng.choice(corridors[-2:] + 3 * corridors[-1:] or [hall, living]), 0.3))
    home.maybe(0.4, "storage", kitchen)
    utility = home.maybe(0.6, "utility", kitchen)
    garage = home.maybe(0.5 if utility else 0.12, "garage", utility or rng.choice((hall, kitchen)))
    if garage or home.chance(0.55 if utility else 0.15):
        home.join(garage or utility or kitchen, OUTSIDE)
    home.maybe(0.5, "bathroom", hall)
    home.maybe(0.5, "study", rng.choice((hall, living)))
    home.maybe(stairs, "stairs", hall, 0.7)
    home.maybe(0.22, "balcony", living)
    for corridor in corridors:
        home.maybe(0.04 if wings == 1 else 0.2, "courtyard", corridor)
        home.add("bathroom", corridor)
        for _ in range(home.count(0, 1, 3, 3.5, 3.5, 0.5)):
            home.bedroom(corridor, bathroom=0.35, balcony=0.04, closet=0.22)
    return home


def manor(rng: Random) -> Programme:
    """A house with several wings."""
    return house(rng, wings=rng.randint(2, 6))


def ground_floor(rng: Random) -> Programme:
    """The day rooms of a house, with its stairs."""
    return house(rng, wings=0, stairs=1)


def upper_floor(rng: Random) -> Programme:
    """Bedrooms off a landing, reached by the stairs."""
    floor = Programme(rng, rng.uniform(0.8, 1.3))
    landing = floor.add("corridor")
    floor.add("stairs", landing, 0.3)
    for _ in range(floor.count(0, 2, 3, 3, 1.5)):
        floor.bedroom(landing, bathroom=0.35, balcony=0.08, closet=0.2)
    floor.maybe(0.9, "bathroom", landing)
    floor.maybe(0.3, rng.choice(("study", "storage", "room")), landing)
    return floor


def level(rng: Random, rooms: int | None = None) -> Programme:
    """Chambers, passages and stores, branching and looping."""
    game = Programme(rng, rng.uniform(0.8, 1.4), any_pair=True)
    rooms = rooms or rng.randint(1, 20) + 4 * game.chance(0.3)
    game.spare_doors = round(rooms * rng.uniform(0, 0.5 if game.chance(0.15) else 0.22))
    passages, stores, reach = rng.uniform(0, 7), rng.uniform(0, 3), rng.choice((2, 4, 6, 9))
    game.add("room")
    for room in range(1, rooms):
        name = rng.choices(("room", "corridor", "storage", "courtyard", "stairs"), (10, passages, stores, 0.1, 0.15))[0]
        area = {"room": rng.uniform(13, 32), "storage": rng.uniform(5, 10)}.get(name)
        game.add(name, rng.randrange(max(0, room - reach), room), 0.05, area)
    for room in [0, *rng.sample(range(rooms), min(rooms, 4))][: game.count(0.5, 8, 1.2, 0.3, 0.1, 0.1)]:
        game.join(room, OUTSIDE)
    return game


def keep(rng: Random) -> Programme:
    """A large level."""
    return level(rng, rng.randint(22, 60))


def doodle(rng: Random) -> Programme:
    """Any rooms joined any way, since designers draw what no architect would."""
    plan = Programme(rng, rng.uniform(0.85, 1.2), any_pair=True)
    plan.spare_doors = plan.count(4, 3, 2, 0.5)
    common = ["bedroom"] * 5 + ["bathroom"] * 3 + ["kitchen", "corridor", "balcony"] * 2 + ["living_room", "storage"]
    plan.add(rng.choice(("corridor", "corridor", "living_room", "bedroom", "kitchen", "entrance", "room")))
    if plan.chance(0.92):
        plan.join(0, OUTSIDE)
    for _ in range(rng.randint(1, 11)):
        appeal = [
            area**0.7 * (4 if name in HALLS else 1)
            for name, area in zip(plan.conditioning.types, plan.areas, strict=True)
        ]
        parent = rng.choices(range(len(appeal)), appeal)[0]
        plan.add(rng.choice(common if plan.chance(0.8) else BASES), parent, 0.15)
    return plan
