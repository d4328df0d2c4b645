"""Fitting a plan's doors and windows into walls that have thickness. A span is measured along its wall."""

from collections import defaultdict
from collections.abc import Iterator

from ...catalog.settings import Settings
from ...catalog.styles import sets_the_sizes
from ...plan.errors import OffTheWall
from ...plan.geometry.clearance import Span, free_spans
from ...plan.geometry.loops import Segment, distance, dot, sides, unit
from ...plan.limits import TOLERANCE
from ...plan.model import Kind, Opening
from ...plan.stairs.stairwells import is_grand
from .storey import BuiltOpening, Storey
from .walls import Cut, WallSide, side_under

_WIDENING = 0.295  # how far an opening may grow at each end
_PIER = 0.12  # the least wall between two openings
_CORNER_MARGINS = {Kind.OPEN: 0.0, Kind.OVERLOOK: 0.0, Kind.DOOR: 0.01, Kind.WINDOW: 0.1}
_NARROWEST = {Kind.OPEN: 0.1, Kind.OVERLOOK: 0.1, Kind.DOOR: 0.1, Kind.WINDOW: 0.25}
_LINTEL = 0.1  # the least wall above an opening
_LOWEST_SILL = 0.35
_RAILING_CLEARANCE = 0.06  # on each side of a railing that meets the wall
_IN_A_RAILING = 3 * TOLERANCE


def cut_openings(storey: Storey, planned: list[Opening], settings: Settings) -> None:
    """Cuts the storey's walls, and lists its openings. One that finds no room is left out."""
    by_wall: dict[tuple[WallSide, WallSide], list[Opening]] = defaultdict(list)
    built = []
    for opening in planned:
        room, beyond = _sides_of(storey, opening)
        if opening.kind == Kind.WINDOW and not storey.spaces[room].has_windows:
            continue
        if room not in storey.rings:
            built.append(_gate(storey, opening, settings))
            continue
        near = side_under(opening.middle, storey.rings[room])
        far = side_under(opening.middle, storey.sides_facing(beyond))
        if not (near and far):
            raise OffTheWall(opening.kind, opening.between)
        by_wall[near, far].append(opening)
    for (near, far), openings in by_wall.items():
        built += _cut_wall(storey, near, far, openings, settings)
    order = {opening: index for index, opening in enumerate(planned)}
    storey.openings.extend(sorted(built, key=lambda opening: order[opening.planned]))


def fitted(middle: float, width: float, free: Span) -> Span:
    """A span of that width around a middle, slid and then trimmed to lie in the free one."""
    low = max(min(middle - width / 2, free[1] - width), free[0])
    return low, min(low + width, free[1])


def railings_between_gates(storey: Storey) -> list[Segment]:
    """A storey's railings, less the gaps that doors make in them."""
    railings = storey.railings
    for gate in storey.openings:
        if not gate.in_wall:
            railings = [piece for railing in railings for piece in _beside_gate(railing, gate)]
    return railings


def _beside_gate(railing: Segment, gate: BuiltOpening) -> Iterator[Segment]:
    start, end = railing
    if distance(gate.centre, start, end) > _IN_A_RAILING:
        yield railing
        return
    direction = unit(end - start)
    low, high = sorted(dot(point - start, direction) for point in (gate.cut.start, gate.cut.end))
    if low > _PIER:
        yield start, start + low * direction
    if abs(end - start) - high > _PIER:
        yield start + high * direction, end


def _sides_of(storey: Storey, opening: Opening) -> tuple[str, str]:
    """An indoor room comes before a void, that before an open-air room, and that before the outside."""
    room, beyond = sorted(opening.between, key=lambda name: (name not in storey.rings, name not in storey.rooms))
    return room, beyond


def _span_on(side: WallSide, opening: Opening) -> Span:
    middle = side.along(opening.middle)
    return middle - opening.width / 2, middle + opening.width / 2


def _widened(wanted: Span, width: float, free: Span) -> Span:
    within_reach = max(free[0], wanted[0] - _WIDENING), min(free[1], wanted[1] + _WIDENING)
    return fitted(sum(wanted) / 2, width, within_reach)


def _door_span(door: Opening, side: WallSide, free: Span, settings: Settings) -> Span:
    low, high = _span_on(side, door)
    return _widened((low, high), max(high - low, settings.least_door(side.direction)), free)


def _window_span(window: Opening, side: WallSide, free: Span, settings: Settings) -> Span:
    low, high = _span_on(side, window)
    width = (high - low) * settings.window_scale
    growth = max(width - (high - low), 0.0) / 2  # at each end
    if sets_the_sizes(settings):  # only the designer may take a window further from the plan's
        growth = 0.0
    return _widened((low - growth, high + growth), width, free)


def _gate(storey: Storey, door: Opening, settings: Settings) -> BuiltOpening:
    room, beyond = _sides_of(storey, door)
    lines = [WallSide(*side, face=side, depth=0.0) for side in sides(storey.rooms[room].polygon)]
    line = side_under(door.middle, lines)
    if not line:
        raise OffTheWall(door.kind, door.between)
    low, high = _door_span(door, line, (0.0, line.along(line.end)), settings)
    cut = Cut(line.at(low), line.at(high), 0.0, settings.door_height)
    return BuiltOpening(door, room, beyond, cut, in_wall=False)


def _cut_wall(
    storey: Storey, near: WallSide, far: WallSide, openings: list[Opening], settings: Settings
) -> Iterator[BuiltOpening]:
    """The openings in the stretch of wall that two sides share. Doors choose first."""
    first = max(map(near.along, (near.start, near.face[0], far.end, far.face[1])))
    last = min(map(near.along, (near.end, near.face[1], far.start, far.face[0])))
    blocked = _railing_spans(storey, near)
    doors = [opening for opening in openings if opening.kind != Kind.WINDOW]
    windows = [opening for opening in openings if opening.kind == Kind.WINDOW]
    for group, span_of in ((doors, _door_span), (windows, _window_span)):
        group.sort(key=lambda opening: near.along(opening.middle))
        for index, opening in enumerate(group):
            wanted = _span_on(near, opening)
            margin = _CORNER_MARGINS[opening.kind]
            # A later opening keeps its half of the wall between the two.
            halfway = [(wanted[1] + _span_on(near, later)[0] - _PIER) / 2 for later in group[index + 1 :]]
            whole = first + margin, min([last - margin, *halfway])
            free = _most_overlapping(free_spans(whole, blocked), wanted)
            low, high = span_of(opening, near, free, settings)
            if high - low < _NARROWEST[opening.kind]:
                continue
            blocked.append((low - _PIER, high + _PIER))
            cut = Cut(near.at(low), near.at(high), *_heights(storey, opening, settings), opening.kind == Kind.OVERLOOK)
            near.cuts.append(cut)
            far.cuts.append(cut)
            yield BuiltOpening(opening, *_sides_of(storey, opening), cut, (near.depth, far.depth))


def _railing_spans(storey: Storey, side: WallSide) -> list[Span]:
    """Where railings meet a wall."""
    ends = [end for railing in storey.railings for end in railing]
    posts = [side.along(end) for end in ends if distance(end, side.start, side.end) < TOLERANCE]
    return [(post - _RAILING_CLEARANCE, post + _RAILING_CLEARANCE) for post in posts]


def _most_overlapping(spans: list[Span], wanted: Span) -> Span:
    return max(spans, key=lambda span: min(span[1], wanted[1]) - max(span[0], wanted[0]))


def _heights(storey: Storey, opening: Opening, settings: Settings) -> Span:
    """Of an opening's sill and head."""
    ceiling = min(storey.ceilings[side] for side in opening.between if side in storey.ceilings)
    if opening.kind == Kind.OVERLOOK or is_grand(opening, storey.rooms):
        return 0.0, round(ceiling - _LINTEL, 3)
    head = round(min(settings.door_height, ceiling - _LINTEL), 3)
    if opening.kind != Kind.WINDOW:
        return 0.0, head
    room = storey.spaces[opening.between[0]]
    sill = head - settings.window_height * room.type.window_height
    return round(max(sill, _LOWEST_SILL), 3), head
