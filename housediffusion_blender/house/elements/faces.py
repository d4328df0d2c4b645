"""A wall's face as trim needs it: its free stretches, and the room that each opening has around it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...catalog.settings import PLAIN
from ...catalog.styles import Style, style_of
from ...catalog.styles.style import SHOPS
from ...plan.geometry.clearance import Span, free_spans
from ...plan.geometry.loops import Segment, all_sides, cross, unit
from ...plan.limits import OFF_THE_WALL
from ...plan.model import OUTSIDE, Kind, Room
from ..geometry.elevation import Elevation
from ..geometry.shape import Shape
from ..model.house import House
from ..model.storey import BuiltOpening, Storey
from ..model.walls import WallSide

_SHORTEST = 0.03  # of a stretch that gets trim
_SECRET_HEIGHT = 1.5  # trim that starts lower stops at a secret door, which carries its own
_VEHICLE = 2.1  # its width
_SAME = 1e-6


class Hole(NamedTuple):
    start: float
    end: float
    low: float
    high: float
    opening: BuiltOpening

    @property
    def is_window(self) -> bool:
        return self.opening.kind == Kind.WINDOW


@dataclass(frozen=True, eq=False)
class WallFace:
    """Lengths are measured along its side's line."""

    side: WallSide
    holes: list[Hole]  # in order. A secret door is none
    secrets: list[Span]
    shared: list[Span]  # with a neighbour's house

    @cached_property
    def span(self) -> Span:
        return self.side.along(self.side.face[0]), self.side.along(self.side.face[1])

    def elevation(self, shape: Shape) -> Elevation:
        side = self.side
        return Elevation(shape, side.start + 1j * side.depth * side.direction, side.direction)

    def free(self, low: float, high: float, margin: float = 0.0) -> list[Span]:
        """The stretches that are whole and on show between two heights, and so far from any opening."""
        holes = [(hole.start - margin, hole.end + margin) for hole in self.holes if hole.low < high and hole.high > low]
        secrets = self.secrets if low < _SECRET_HEIGHT else []
        spans = free_spans(self.span, [*holes, *secrets, *self.shared])
        return [(start, end) for start, end in spans if end - start > _SHORTEST]

    def on_show(self) -> list[Span]:
        """The stretches that no neighbour stands against."""
        return self.free(math.inf, math.inf)

    def at(self, along: float) -> complex:
        """A point of the face. Its ends are exactly the points that it shares with the next faces."""
        for end, corner in zip(self.span, self.side.face, strict=True):
            if abs(along - end) < _SAME:
                return corner
        return self.side.start + self.side.direction * complex(along, self.side.depth)

    def runs(self, spans: list[Span]) -> list[Segment]:
        return [(self.at(start), self.at(end)) for start, end in spans]

    def margins(self, index: int) -> Span:
        """The wall before and after a hole that is its own: up to a corner, or half the way to the next hole."""
        hole = self.holes[index]
        before = (hole.start - self.holes[index - 1].end) / 2 if index else hole.start - self.span[0]
        is_last = index == len(self.holes) - 1
        after = self.span[1] - hole.end if is_last else (self.holes[index + 1].start - hole.end) / 2
        for start, end in [*self.shared, *self.secrets]:
            if end < hole.end:
                before = min(before, hole.start - end)
            else:
                after = min(after, start - hole.end)
        return max(before, 0.0), max(after, 0.0)


class Place(NamedTuple):
    """Where an opening is on one side of its wall."""

    face: WallFace
    hole: Hole
    margins: Span
    headroom: float  # the wall above it


class StoreyFaces:
    """The faces of a storey's walls."""

    def __init__(self, house: House, storey: Storey) -> None:
        by_cut = {id(opening.cut): opening for opening in storey.openings}
        self.rooms = {room: [_face(side, by_cut, []) for side in ring] for room, ring in storey.rings.items()}
        self.facade = [[_face(side, by_cut, _shared(house, side)) for side in ring] for ring in storey.facade]
        self.outer = [face for ring in self.facade for face in ring]
        self.rim = [  # the edge of its slab
            WallFace(side, [], [], _shared(house, side))
            for line, face in zip(all_sides(storey.footprint), all_sides(storey.rim), strict=True)
            for side in [WallSide(*line, face, cross(unit(line[1] - line[0]), face[0] - line[0]))]
        ]
        self._places: dict[tuple[BuiltOpening, bool], Place] = {}
        for room, faces in (*self.rooms.items(), (OUTSIDE, self.outer)):
            top = storey.ceilings.get(room, storey.wall_height)
            for face in faces:
                for index, hole in enumerate(face.holes):
                    place = Place(face, hole, face.margins(index), top - hole.high)
                    self._places[hole.opening, room == hole.opening.room] = place

    def places(self, opening: BuiltOpening) -> tuple[Place, Place]:
        """In its room, and beyond."""
        return self._places[opening, True], self._places[opening, False]


def faces_of(house: House, storey: Storey) -> StoreyFaces:
    """Worked out once for each storey, and kept with it."""
    kept = vars(storey)
    if "faces" not in kept:
        kept["faces"] = StoreyFaces(house, storey)
    faces: StoreyFaces = kept["faces"]
    return faces


def runs_on_show(faces: list[WallFace]) -> list[Segment]:
    """Along the faces, wherever no neighbour stands against them."""
    return [run for face in faces for run in face.runs(face.on_show())]


def _face(side: WallSide, by_cut: dict[int, BuiltOpening], shared: list[Span]) -> WallFace:
    holes, secrets = [], []
    for cut in side.cuts:
        start, end = sorted((side.along(cut.start), side.along(cut.end)))
        opening = by_cut[id(cut)]
        if opening.planned.secret:
            secrets.append((start, end))
        else:
            holes.append(Hole(start, end, cut.low, cut.high, opening))
    return WallFace(side, sorted(holes, key=lambda hole: hole.start), secrets, shared)


def _shared(house: House, side: WallSide) -> list[Span]:
    """One that reaches a corner goes on past it, as far as any face can."""
    reach, length = OFF_THE_WALL * house.settings.scale, side.along(side.end)
    spans = []
    for ends in house.plan.party_walls:
        low, high = sorted(map(side.along, ends))
        is_in_line = all(abs(side.at(side.along(end)) - end) < reach for end in ends)
        if is_in_line and min(high, length) - max(low, 0.0) > reach:
            spans.append((-math.inf if low < reach else low, math.inf if high > length - reach else high))
    return spans


def is_one_of(room: Room, kinds: frozenset[str]) -> bool:
    """By its type or by a tag."""
    return room.type.name in kinds or not kinds.isdisjoint(room.tags)


def is_shop_front(storey: Storey, opening: BuiltOpening, style: Style) -> bool:
    """Whether an opening leads from a shop on the ground storey to the street."""
    on_the_street = storey.number == 0 and opening.in_wall and opening.beyond == OUTSIDE
    return style.shop_fronts and on_the_street and is_one_of(storey.spaces[opening.room], SHOPS)


def is_for_vehicles(storey: Storey, opening: BuiltOpening, style: Style) -> bool:
    """Whether a door is a wide one from outdoors into a garage, or into any room where the style has rollers."""
    is_wide = opening.kind == Kind.DOOR and opening.width > _VEHICLE and opening.beyond not in storey.rings
    return is_wide and (storey.spaces[opening.room].type.base == "garage" or style.garage_doors == "roller")


def facade_surface(house: House, storey: Storey, face: WallFace | None = None) -> str:
    """The ground storey has a surface of its own. In a house of one storey, only the entrance's wall has it."""
    style = style_of(house.settings)
    if storey.number != 0 or style.name == PLAIN:
        return "facade"
    if 1 in house.storeys:
        return "ground_facade"
    has_entrance = face is not None and any(hole.opening is house.entrance for hole in face.holes)
    return "ground_facade" if has_entrance and not style.framing else "facade"
