"""Where the walls of one storey stand. Every wall is seen as two sides, each facing a room or the open air."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...catalog.room_types import STAIRS
from ...catalog.settings import LIMITS, SLAB, Settings
from ...plan.geometry.loops import Loop, Segment, all_sides, distance, dot, sides, simplified, unit
from ...plan.geometry.offset import offset
from ...plan.limits import TOLERANCE
from ...plan.model import Plan, Room
from ..geometry.network import chains, outline

LOWEST_CEILING = 1.6
_SHORTEST_RUN = 0.03
STRAIGHT = 1e-5  # a wall that bends by more than this, as rounding makes a slanted one do, is built with its bend


@dataclass(frozen=True)
class Cut:
    """A hole through a wall, between two points of its line in the plan."""

    start: complex
    end: complex
    low: float
    high: float


@dataclass(eq=False)
class WallSide:
    """One side of a straight wall: its line in the plan, and its face `depth` to the left of that."""

    start: complex
    end: complex
    face: Segment
    depth: float
    cuts: list[Cut] = field(default_factory=list)

    @property
    def direction(self) -> complex:
        return unit(self.end - self.start)

    def along(self, point: complex) -> float:
        return dot(point - self.start, self.direction)

    def at(self, length: float) -> complex:
        return self.start + length * self.direction

    def on_face(self, point: complex) -> complex:
        """The point of the face that is opposite a point of the line."""
        found = self.start + self.direction * complex(self.along(point), self.depth)
        return next((end for end in self.face if abs(end - found) < TOLERANCE), found)

    def spans(self) -> list[tuple[complex, complex, Cut]]:
        """Each cut with its two ends, in order along this side."""
        spans = [
            (cut.start, cut.end, cut) if self.along(cut.start) < self.along(cut.end) else (cut.end, cut.start, cut)
            for cut in self.cuts
        ]
        return sorted(spans, key=lambda span: self.along(span[0]))

    def doorways(self) -> list[Segment]:
        """On the face, in order."""
        return [(self.on_face(start), self.on_face(end)) for start, end, cut in self.spans() if not cut.low]

    def solid_runs(self) -> list[Segment]:
        """The stretches of the face that reach the floor."""
        points = [self.face[0], *(end for doorway in self.doorways() for end in doorway), self.face[1]]
        return [run for run in zip(points[::2], points[1::2], strict=True) if abs(run[1] - run[0]) > _SHORTEST_RUN]


Ring = list[WallSide]


@dataclass(frozen=True)
class Storey:
    rooms: dict[str, Room]
    rings: dict[str, Ring]  # around each indoor room
    facade: list[Ring]  # clockwise around the indoor rooms
    footprint: list[Loop]  # clockwise around all rooms
    rim: list[Loop]  # clockwise around the slab
    railings: list[Segment]
    ceilings: dict[str, float]
    wall_height: float

    def sides_facing(self, room: str) -> list[WallSide]:
        """The sides around an indoor room, or all that face the open air."""
        return self.rings.get(room) or [side for ring in self.facade for side in ring]

    def seamed(self, loops: list[Loop]) -> list[Loop]:
        """With a point at each upright edge of the facade, so that a band meets it without T-junctions."""
        walls = [side for ring in self.facade for side in ring]
        points = [side.face[0] for side in walls]
        points += [side.on_face(end) for side in walls for cut in side.cuts for end in (cut.start, cut.end)]
        found = iter(chains([*all_sides(loops), *zip(points, points, strict=True)], STRAIGHT))
        return [[point for _ in loop for point in next(found)[:-1]] for loop in loops]


def lay_out(rooms: list[Room], style: Settings, topmost: bool) -> Storey:
    edges = room_edges(rooms)
    indoors = [room for room in rooms if not room.open_air]
    walls = [(end, start) for room in indoors for start, end in edges[room.id]]
    taken = set(walls)
    railings = []
    for start, end in (edge for room in rooms if room.open_air for edge in edges[room.id]):
        if (start, end) not in taken:
            railings.append((start, end))
            taken.add((end, start))

    # A ceiling above the storey's own lifts the roof, which only the topmost storey can do.
    usual = style.storey_height - SLAB
    ceilings = {room.id: max(room.ceiling_height or usual, LOWEST_CEILING) for room in indoors}
    ceilings |= {room.id: usual for room in indoors if room.type.base == STAIRS and not topmost}  # for headroom
    wall_height = max([usual, *ceilings.values()]) if topmost else usual
    around = footprint(edges)
    return Storey(
        rooms={room.id: room for room in rooms},
        rings={r.id: _rings([r.polygon], style.inner_depth)[0] for r in indoors},
        facade=_rings(outline(walls, STRAIGHT), style.outer_depth) if indoors else [],
        footprint=around,
        rim=offset(around, style.outer_depth)[0],
        railings=railings,
        ceilings={name: min(height, wall_height) for name, height in ceilings.items()},
        wall_height=wall_height,
    )


def knitted(plan: Plan) -> Plan:
    """The plan with neighbours sharing their walls exactly, and not just to within the tolerance."""
    edges = {name: found for storey in plan.storeys().values() for name, found in room_edges(storey.rooms).items()}
    polygons = {name: simplified([start for start, _ in boundary], STRAIGHT) for name, boundary in edges.items()}
    return Plan([replace(room, polygon=polygons[room.id]) for room in plan.rooms], plan.openings)


def room_edges(rooms: list[Room]) -> dict[str, list[Segment]]:
    """Each room's boundary, split wherever another wall meets it."""
    found = iter(chains(all_sides(room.polygon for room in rooms), TOLERANCE))
    return {room.id: [edge for _ in room.polygon for edge in pairwise(next(found))] for room in rooms}


def footprint(edges: dict[str, list[Segment]]) -> list[Loop]:
    return outline([(end, start) for boundary in edges.values() for start, end in boundary], STRAIGHT)


def _rings(loops: list[Loop], wanted_depth: float) -> list[Ring]:
    moved, depth = offset(loops, wanted_depth)
    return [
        [WallSide(*line, face, depth) for line, face in zip(sides(loop), sides(faces), strict=True)]
        for loop, faces in zip(loops, moved, strict=True)
    ]


def line_loop(ring: Ring) -> Loop:
    return [side.start for side in ring]


def face_loop(ring: Ring) -> Loop:
    return [side.face[0] for side in ring]


def nearest_side(candidates: list[WallSide], point: complex) -> WallSide | None:
    """The side on whose line a point lies."""
    side = min(candidates, key=lambda side: distance(point, side.start, side.end))
    return side if distance(point, side.start, side.end) < TOLERANCE * LIMITS["scale"][1] else None
