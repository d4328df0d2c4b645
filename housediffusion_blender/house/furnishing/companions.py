"""Where the props that go with another stand, and putting down such a group."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...catalog.props import Companion, Prop
from ...plan.geometry.loops import Segment, bounds, distance
from .floor import Floor
from .stock import Stock
from .stretches import FRONT_HEIGHTS, OFF_THE_WALL
from .zones import BODY, WALL, Placed, Zone, footprint, is_clear, zone

_ELBOW_ROOM = 0.14  # between seats in a row
_PULLED_OUT = 0.22  # the free floor behind a seat at a table
_SHORTEST_WITH_HEADS = 1.7  # times its depth: a shorter table that is not round has no seats at its ends
_SLIDES = (0.0, -0.25, -0.45)  # of a sofa towards what it faces, as it seeks room
_TO_THE_WALL = 1.3  # a sofa with less than this behind it stands back against the wall
_AT_THE_WALL = OFF_THE_WALL + 0.02
_SEATED = ("around", "along", "behind", "flanking", "facing")


class Member(NamedTuple):
    """A prop that has been put down, and may get companions."""

    placed: Placed
    body: Zone
    group: int


def places(host: Placed, companion: Companion, prop: Prop) -> list[Placed]:
    """Every place that a companion could have."""
    width, depth, gap = host.prop.width, host.prop.depth, companion.gap
    ahead, aside = (depth + prop.depth) / 2 + gap, (width + prop.depth) / 2 + gap
    at_the_back = (prop.depth - depth) / 2

    def at(forward: float, sideways: float, turn: complex = 1, lift: float = prop.lift) -> Placed:
        return Placed(prop, host.centre + host.facing * complex(forward, sideways), host.facing * turn, lift)

    def row(forward: float, turn: complex) -> list[Placed]:
        count = max(int(width / (prop.width + _ELBOW_ROOM)), 1)
        return [at(forward, ((number + 0.5) / count - 0.5) * width, turn) for number in range(count)]

    match companion.where:
        case "beside":
            return [at(at_the_back, way * ((width + prop.width) / 2 + gap)) for way in (1, -1)]
        case "before":
            return [at(ahead, 0)]
        case "facing" | "opposite":
            return [at(ahead, 0, -1)]
        case "flanking":
            return [at(0, way * aside, -way * 1j) for way in (1, -1)]
        case "along":
            return row(ahead, -1)
        case "behind":
            return row(-ahead, 1)
        case "around":
            has_heads = width == depth or width > _SHORTEST_WITH_HEADS * depth
            heads = [at(0, way * aside, -way * 1j) for way in (1, -1) if has_heads]
            return [*row(ahead, -1), *row(-ahead, 1), *heads]
        case "above":
            return [at(at_the_back, 0, lift=max(prop.lift, host.prop.height + host.prop.top + gap))]
    return [at(gap, 0)]  # under


@lru_cache(maxsize=256)
def extent(prop: Prop, stock: Stock) -> Segment:
    """The corners of the box around a prop at the origin and its companions, with x ahead of it."""

    def corners(placed: Placed) -> Iterator[complex]:
        yield from placed.corners
        for companion in placed.prop.companions:
            other = stock.named(companion.prop)
            if other and not other.decor and (companion.needed or companion.where in _SEATED) and placed.prop is prop:
                for place in places(placed, companion, other):
                    yield from corners(place)

    return bounds(list(corners(Placed(prop, 0j, 1))))


def put_group(floor: Floor, stock: Stock, placed: Placed, group: int = 0) -> list[Member]:
    """Puts down a prop with the companions that it needs, if the room can still be played. Else it puts nothing."""
    before = floor.state()
    members = _put_with_needs(floor, stock, placed, group or floor.new_group(), None)
    if members and floor.is_playable(before):
        return members
    floor.go_back(before)
    return []


def add_companions(floor: Floor, stock: Stock, members: list[Member], needed_too: bool = False) -> None:
    """Gives props the companions that they could do without, and those theirs."""
    waiting = list(members)
    for host in waiting:
        for companion in host.placed.prop.companions:
            if companion.needed and not needed_too:
                continue
            before = floor.state()
            added = _put_companions(floor, stock, host, companion)
            while added and not floor.is_playable(before):  # try with one fewer
                floor.go_back(before)
                fewer = replace(companion, most=len(added) - 1)
                added = _put_companions(floor, stock, host, fewer) if fewer.most else []
            waiting += [member for member in added if companion.where not in ("beside", *_SEATED)]


def _put_with_needs(floor: Floor, stock: Stock, placed: Placed, group: int, host: Zone | None) -> list[Member]:
    """The caller takes back what is left of a group that failed."""
    body = floor.put(placed, group, host)
    if not body:
        return []
    members = [Member(placed, body, group)]
    for companion in placed.prop.companions:
        if companion.needed:
            added = _put_companions(floor, stock, members[0], companion)
            if len(added) < (1 if floor.tight else companion.needed):
                return []
            members += added
    return members


def _put_companions(floor: Floor, stock: Stock, host: Member, companion: Companion) -> list[Member]:
    prop = stock.named(companion.prop)
    if not prop or (companion.where == "above" and not _is_at_a_wall(floor, host.placed)):
        return []
    if prop.as_wide and not prop.asset:
        prop = replace(prop, width=host.placed.prop.width)
    if companion.where in ("beside", *_SEATED):
        prop = _unassuming(prop)
    candidates, most = places(host.placed, companion, prop), companion.most
    if companion.where == "opposite":
        candidates, most = _across_the_room(floor, candidates[0]), 1
    members: list[Member] = []
    count = 0
    for placed in candidates:
        if companion.gap < 0 and not floor.tight and not _can_be_pulled_out(floor, placed):
            continue
        before = floor.state()
        added = _put_with_needs(floor, stock, placed, host.group, host.body if companion.gap < 0 else None)
        if not added:
            floor.go_back(before)
            continue
        members += added
        if companion.where in ("opposite", "facing", "flanking") and companion.gap > 0:
            _keep_between(floor, host, placed)
        count += 1
        if count == most:
            break
    return members


@lru_cache(maxsize=256)
def _unassuming(prop: Prop) -> Prop:
    """As a seat at a table, or beside another prop, it needs no floor of its own."""
    return replace(prop, front=0.0) if prop.front else prop


def _can_be_pulled_out(floor: Floor, seat: Placed) -> bool:
    behind = seat._replace(facing=-seat.facing).before(_PULLED_OUT)
    return is_clear(zone(behind, *FRONT_HEIGHTS, BODY), floor.zones, WALL | BODY)


def _keep_between(floor: Floor, host: Member, placed: Placed) -> None:
    apart = abs(placed.centre - host.placed.centre)
    floor.keep_free(
        footprint((placed.centre + host.placed.centre) / 2, placed.facing, placed.prop.width, apart), host.group
    )


def _across_the_room(floor: Floor, placed: Placed) -> list[Placed]:
    """Against the wall behind it if that is near, and else where it is."""
    back = placed.centre - placed.facing * (placed.prop.depth / 2 + OFF_THE_WALL)
    slides = list(_SLIDES[:1])
    for wall in floor.walls:
        behind = ((back - wall.origin) / wall.along).imag + OFF_THE_WALL
        is_behind = abs(wall.facing - placed.facing) < 1e-3 and 0 < wall.length_to(back) < wall.length
        if is_behind and _SLIDES[-1] < behind < _TO_THE_WALL:
            slides.insert(0, behind)
    return [placed._replace(centre=placed.centre - placed.facing * slide) for slide in slides]


def _is_at_a_wall(floor: Floor, placed: Placed) -> bool:
    """Whether both ends of its back are."""
    if floor.site.open_air:
        return False
    _, _, first, second = placed.corners
    return any(max(distance(first, *side), distance(second, *side)) < _AT_THE_WALL for side in floor.sides)
