"""Fitting a plan's doors and windows into walls that have thickness."""

from collections import defaultdict
from dataclasses import dataclass

from ...catalog.settings import Settings
from ...plan.errors import HouseError
from ...plan.geometry.loops import Segment, distance, dot, sides, unit
from ...plan.limits import TOLERANCE
from ...plan.model import Opening as Planned
from .storey import Cut, Storey, WallSide, nearest_side

Span = tuple[float, float]

_WIDENING = 0.295  # how far an opening may grow at each end
_PIER = 0.12  # the least wall between two openings
_MARGINS = {"open": 0.0, "door": 0.01, "window": 0.1}  # from a corner
_NARROWEST = {"open": 0.1, "door": 0.1, "window": 0.25}
_LINTEL = 0.1
_LOWEST_SILL = 0.35
_RAILING_CLEARANCE = 0.06


@dataclass(frozen=True)
class Opening:
    """A link as it is built. It runs from `cut.start` to `cut.end` with `room` on its left."""

    link: Planned
    room: str
    beyond: str
    cut: Cut
    depths: tuple[float, float] | None  # of the wall, to the left and right; None for a gap in a railing

    @property
    def centre(self) -> complex:
        return (self.cut.start + self.cut.end) / 2

    @property
    def width(self) -> float:
        return abs(self.cut.end - self.cut.start)

    @property
    def direction(self) -> complex:
        return unit(self.cut.end - self.cut.start)


def cut_openings(storey: Storey, links: list[Planned], style: Settings) -> list[Opening]:
    """Cuts the links into the storey's walls. A window that finds no room is left out."""
    by_wall: dict[tuple[WallSide, WallSide], list[tuple[Planned, Segment]]] = defaultdict(list)
    openings = []
    for link in links:
        room, beyond = _rooms(storey, link)
        if not link.segment or (link.kind == "window" and not (room in storey.rings and storey.rooms[room].windows)):
            continue
        if room not in storey.rings:
            openings.append(_gate(storey, link, link.segment, style))
            continue
        middle = sum(link.segment) / 2
        near, far = nearest_side(storey.rings[room], middle), nearest_side(storey.sides_facing(beyond), middle)
        if not (near and far):
            raise _off_the_wall(link)
        by_wall[near, far].append((link, link.segment))
    for (near, far), placed in by_wall.items():
        openings += _cut_wall(storey, near, far, placed, style)
    order = {id(link): index for index, link in enumerate(links)}
    return sorted(openings, key=lambda opening: order[id(opening.link)])


def fitted(wanted: Span, width: float, free: Span) -> Span:
    """A span of that width around the wanted one's middle, slid and then trimmed to lie in the free one."""
    low = max(min((sum(wanted) - width) / 2, free[1] - width), free[0])
    return low, min(low + width, free[1])


def _off_the_wall(link: Planned) -> HouseError:
    return HouseError(f"The {link.kind} between '{link.between[0]}' and '{link.between[1]}' is not on their wall.")


def _rooms(storey: Storey, link: Planned) -> tuple[str, str]:
    """A link's two sides: indoor rooms before open-air ones, and those before the outside."""
    room, beyond = sorted(link.between, key=lambda name: (name not in storey.rings, name not in storey.rooms))
    return room, beyond


def _widened(wanted: Span, width: float, free: Span) -> Span:
    return fitted(wanted, width, (max(free[0], wanted[0] - _WIDENING), min(free[1], wanted[1] + _WIDENING)))


def _gate(storey: Storey, link: Planned, segment: Segment, style: Settings) -> Opening:
    room, beyond = _rooms(storey, link)
    lines = [WallSide(*side, side, 0.0) for side in sides(storey.rooms[room].polygon)]
    line = nearest_side(lines, sum(segment) / 2)
    if not line:
        raise _off_the_wall(link)
    start, end = sorted(map(line.along, segment))
    low, high = _widened((start, end), max(end - start, style.least_door(line.direction)), (0.0, line.along(line.end)))
    cut = Cut(line.at(low), line.at(high), 0.0, style.door_height)
    return Opening(link, room, beyond, cut, None)


def _cut_wall(
    storey: Storey, near: WallSide, far: WallSide, placed: list[tuple[Planned, Segment]], style: Settings
) -> list[Opening]:
    """The openings in the stretch of wall that two sides share. Doors choose first."""
    first = max(map(near.along, (near.start, near.face[0], far.end, far.face[1])))
    last = min(map(near.along, (near.end, near.face[1], far.start, far.face[0])))
    posts = [near.along(p) for rail in storey.railings for p in rail if distance(p, near.start, near.end) < TOLERANCE]
    blocked = [(post - _RAILING_CLEARANCE, post + _RAILING_CLEARANCE) for post in posts]
    middles = [(link, near.along(sum(segment) / 2), abs(segment[1] - segment[0])) for link, segment in placed]
    waiting = [
        (link, (middle - width / 2, middle + width / 2))
        for link, middle, width in sorted(middles, key=lambda item: (item[0].kind == "window", item[1]))
    ]
    openings = []
    while waiting:
        link, wanted = waiting.pop(0)
        is_window, width, margin = link.kind == "window", wanted[1] - wanted[0], _MARGINS[link.kind]
        # A later opening of the same rank keeps its half of the wall between the two.
        halfway = [
            (wanted[1] + span[0] - _PIER) / 2 for other, span in waiting if (other.kind == "window") == is_window
        ]
        free = _widest_overlap(wanted, (first + margin, min([last - margin, *halfway])), blocked)
        if is_window:
            width *= style.window_scale
            reach = max(width - (wanted[1] - wanted[0]), 0.0) / 2
            low, high = _widened((wanted[0] - reach, wanted[1] + reach), width, free)
        else:
            low, high = _widened(wanted, max(width, style.least_door(near.direction)), free)
        if high - low < _NARROWEST[link.kind]:
            continue
        blocked.append((low - _PIER, high + _PIER))
        room, beyond = _rooms(storey, link)
        cut = Cut(near.at(low), near.at(high), *_heights(storey, link, style))
        near.cuts.append(cut)
        far.cuts.append(cut)
        openings.append(Opening(link, room, beyond, cut, (near.depth, far.depth)))
    return openings


def _widest_overlap(wanted: Span, whole: Span, blocked: list[Span]) -> Span:
    """The unblocked stretch that holds most of the wanted one."""
    free, low = [], whole[0]
    for start, end in sorted(blocked):
        free.append((low, min(start, whole[1])))
        low = max(low, end)
    free.append((low, whole[1]))
    return max(free, key=lambda span: min(span[1], wanted[1]) - max(span[0], wanted[0]))


def _heights(storey: Storey, link: Planned, style: Settings) -> Span:
    ceiling = min(storey.ceilings[side] for side in link.between if side in storey.ceilings)
    head = round(min(style.door_height, ceiling - _LINTEL), 3)
    if link.kind != "window":
        return 0.0, head
    height = style.window_height * storey.rooms[link.between[0]].type.window_height
    return round(max(head - height, _LOWEST_SILL), 3), head


def without_gates(railings: list[Segment], openings: list[Opening]) -> list[Segment]:
    """The railings, less the gaps that doors make in them."""
    for gate in (opening for opening in openings if not opening.depths):
        left = []
        for start, end in railings:
            direction, length = unit(end - start), abs(end - start)
            if distance(gate.centre, start, end) > 3 * TOLERANCE:
                left.append((start, end))
                continue
            low, high = sorted(dot(point - start, direction) for point in (gate.cut.start, gate.cut.end))
            left += [(start, start + low * direction)] * (low > _PIER)
            left += [(start + high * direction, end)] * (length - high > _PIER)
        railings = left
    return railings
