"""One storey laid out: its walls, railings, ceilings and openings."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ...catalog.settings import SLAB, Settings
from ...plan.geometry.loops import Loop, Segment, all_sides, unit
from ...plan.geometry.offset import offset
from ...plan.limits import TOLERANCE
from ...plan.model import Kind, Opening, Room
from ..geometry.network import chains, outline
from .walls import Cut, Ring, WallSide, rings_along

_LOWEST_WALL = 0.3  # of a storey that only ceilings rise into
STRAIGHT = 1e-5  # a wall that bends by more than this, as rounding makes a slanted one do, is built with its bend


@dataclass(frozen=True, eq=False)
class BuiltOpening:
    """A door or window where it found room. It runs from `cut.start` to `cut.end` with `room` on its left."""

    planned: Opening
    room: str
    beyond: str
    cut: Cut
    depths: tuple[float, float] = (0.0, 0.0)  # of the wall, towards `room` and towards `beyond`
    in_wall: bool = True  # or else it is a gate: a gap in a railing

    @property
    def kind(self) -> Kind:
        return self.planned.kind

    @property
    def centre(self) -> complex:
        return (self.cut.start + self.cut.end) / 2

    @property
    def width(self) -> float:
        return abs(self.cut.end - self.cut.start)

    @property
    def height(self) -> float:
        return self.cut.high - self.cut.low

    @property
    def direction(self) -> complex:
        return unit(self.cut.end - self.cut.start)

    @property
    def wall_middle(self) -> float:
        """How far the middle of the wall's thickness lies from its line, towards `room`."""
        return (self.depths[0] - self.depths[1]) / 2


@dataclass(frozen=True)
class Storey:
    number: int
    rooms: dict[str, Room]  # that have their floor on it. There may be none
    voids: dict[str, Room]  # the upper parts of the tall rooms below
    rings: dict[str, Ring]  # around each indoor room and void
    facade: list[Ring]  # clockwise around the indoor rooms
    footprint: list[Loop]  # clockwise around all rooms
    rim: list[Loop]  # clockwise around the slab
    railings: list[Segment]  # around the open-air rooms, where no wall stands
    ceilings: dict[str, float]  # of each indoor room and void. Where a tall room goes on up, the wall height
    wall_height: float
    openings: list[BuiltOpening] = field(default_factory=list)  # in the plan's order

    @cached_property
    def spaces(self) -> dict[str, Room]:
        """Its rooms and its voids."""
        return self.rooms | self.voids

    @cached_property
    def facade_sides(self) -> list[WallSide]:
        return [side for ring in self.facade for side in ring]

    def sides_facing(self, room: str) -> list[WallSide]:
        """The sides around an indoor room, or all that face the open air."""
        return self.rings.get(room) or self.facade_sides

    def split_at_facade_edges(self, loops: list[Loop]) -> list[Loop]:
        """With a point at each upright edge of the facade, so that a band along them meets it without T-junctions."""
        edges = [side.face[0] for side in self.facade_sides]
        edges += [side.on_face(end) for side in self.facade_sides for cut in side.cuts for end in (cut.start, cut.end)]
        split_sides = iter(chains(all_sides(loops), STRAIGHT, split_at=edges))
        return [[point for _ in loop for point in next(split_sides)[:-1]] for loop in loops]


def lay_out_storey(
    number: int, rooms: list[Room], floors: dict[str, int], heights: dict[str, float], settings: Settings, topmost: bool
) -> Storey:
    """A storey whose walls have no openings yet, from its rooms and voids.

    `floors` and `heights` give the storey that each stands on, and its ceiling's height above that.
    """
    edges = room_edges(rooms)
    indoors = [room for room in rooms if not room.open_air]
    walls_from_outside = [(end, start) for room in indoors for start, end in edges[room.id]]
    open_air_edges = [edge for room in rooms if room.open_air for edge in edges[room.id]]

    floored = {room.id: room for room in rooms if floors[room.id] == number}
    ceilings = {room.id: heights[room.id] - (number - floors[room.id]) * settings.storey_height for room in indoors}
    wall_height = settings.storey_height - SLAB
    if topmost:  # its walls end where its ceilings do
        wall_height = max([wall_height if floored else _LOWEST_WALL, *ceilings.values()])
    around = footprint(edges)
    rim, _ = offset(around, settings.outer_depth)
    return Storey(
        number=number,
        rooms=floored,
        voids={room.id: room for room in rooms if room.id not in floored},
        rings={room.id: rings_along([room.polygon], settings.inner_depth)[0] for room in indoors},
        facade=rings_along(outline(walls_from_outside, STRAIGHT), settings.outer_depth) if indoors else [],
        footprint=around,
        rim=rim,
        railings=_railings(open_air_edges, walls_from_outside),
        ceilings={room: min(height, wall_height) for room, height in ceilings.items()},
        wall_height=wall_height,
    )


def room_edges(rooms: list[Room]) -> dict[str, list[Segment]]:
    """Each room's boundary, split wherever another wall meets it."""
    split_sides = iter(chains(all_sides(room.polygon for room in rooms), TOLERANCE))
    return {room.id: [edge for _ in room.polygon for edge in pairwise(next(split_sides))] for room in rooms}


def footprint(edges: dict[str, list[Segment]]) -> list[Loop]:
    """The clockwise loops around rooms with these edges."""
    return outline([(end, start) for boundary in edges.values() for start, end in boundary], STRAIGHT)


def _railings(open_air_edges: list[Segment], walls_from_outside: list[Segment]) -> list[Segment]:
    """One on each edge that has no wall, and only one between two open-air rooms."""
    taken = set(walls_from_outside)
    railings = []
    for start, end in open_air_edges:
        if (start, end) not in taken:
            railings.append((start, end))
            taken.add((end, start))
    return railings
