"""The places along a room's walls for a prop, best first."""

import random
from collections.abc import Iterator

from ...catalog.props import Prop
from .floor import Floor
from .stretches import Stretch, Wall
from .zones import Placed

# What a place gains or loses.
_IN_A_CORNER = 2.0
_BY_ITS_LIKE = 2.6
_BY_ANOTHER_PROP = 0.5
_BESIDE_A_DOOR = -0.8
_IN_THE_MIDDLE = 1.0  # of its stretch
_ROOM_AT_ITS_SIDES = 2.0
_UNDER_A_WINDOW = 2.0
_ACROSS_A_WINDOW = -1.2
_FROM_THE_DOOR = 0.5  # for the room's whole length
_PRIVATE = 1.5
_AT_THE_HEAD = 8.0
_OFF_CENTRE = -0.9  # a metre, at the head of a room
_FROM_ITS_KIN = -0.9  # a metre, for one that joins others
_APART = 0.7  # a metre, from its like
_FAR_APART = 4.0
_FOR_A_LINE = 0.5  # a metre that is left for more of its like
_WHIM = 0.9

_NO_USE_BESIDE = 0.6  # less than this share of the room that it wants at a side is as good as none
_FREE_BEYOND = 0.7  # the floor before a door counts as this share of it
_LEAST_ELBOW = 0.07  # beside a prop that wants any
_PARALLEL = 0.1  # the sine of the greatest angle between such walls
_STEP = 0.15  # between the places that are tried in a tight room
_NOT_PROPS = ("", "wall", "corner", "door", "window")


def places_at_walls(floor: Floor, prop: Prop, chance: random.Random) -> Iterator[Placed]:
    """Each has the floor that the prop itself needs."""
    if prop.lift and floor.site.open_air:
        return
    heights, layers, front = floor.heights_of(prop, prop.lift), floor.layers_for(prop), floor.front_of(prop)
    elbow = (
        0.0
        if floor.tight or prop.at in ("corner", "line")
        else min(prop.sides, prop.sides if prop.lift else _LEAST_ELBOW)
    )
    kin = [placed.centre for placed in floor.placed if placed.prop.type in prop.joins]
    likes = [placed for placed in floor.placed if placed.prop.type == prop.type and (prop.apart or prop.at == "line")]
    size = (floor.grid.columns + floor.grid.rows) * floor.grid.cell / 2
    remoteness = (_AT_THE_HEAD if prop.at == "head" else _PRIVATE if prop.private else _FROM_THE_DOOR) / size
    scored = []
    for wall in floor.walls:
        is_crosswise = prop.at == "line" and likes and abs((wall.facing / likes[0].facing).imag) > _PARALLEL
        if is_crosswise or (prop.lift and not wall.is_flat):
            continue
        stretches = wall.stretches(floor.zones, prop.width + 2 * elbow, prop.depth, front, heights, layers)
        panes = wall.panes() if stretches else []
        for stretch in stretches:
            for length, score in _along(wall, stretch, prop, elbow, panes, floor.tight):
                centre = wall.at(length, prop.depth / 2)
                score += remoteness * abs(centre - floor.entry) + _WHIM * chance.random()
                if prop.at != "window" and _is_across(panes, length, prop.width, heights[1]):
                    score += _ACROSS_A_WINDOW
                if kin:
                    score += _FROM_ITS_KIN * min(abs(centre - other) for other in kin)
                if likes:
                    nearest = min(abs(centre - other.centre) for other in likes)
                    score += (_APART if prop.apart else _FROM_ITS_KIN) * min(nearest, _FAR_APART)
                if prop.at == "head" and floor.focus:  # a second one faces the first
                    score -= _AT_THE_HEAD * (wall.facing / floor.focus.facing).real
                scored.append((score, centre, wall.facing))
    scored.sort(key=lambda entry: -entry[0])
    for _, centre, facing in scored:
        yield Placed(prop, centre, facing, prop.lift)


def _along(
    wall: Wall, stretch: Stretch, prop: Prop, elbow: float, panes: list[tuple[float, float, float]], tight: bool
) -> Iterator[tuple[float, float]]:
    """Places for a prop's middle, each with what it gains there."""
    first, last = stretch.start + prop.width / 2, stretch.end - prop.width / 2
    middle, slack = (first + last) / 2, last - first
    beyond_start, beyond_end = (prop.sides * _FREE_BEYOND * (kind == "door") for kind in stretch[2:])

    def within(length: float) -> float:
        return min(max(length, first + elbow), last - elbow)

    def room_beside(length: float) -> float:
        rooms = length - first + beyond_start, last - length + beyond_end
        shares = (min(room / prop.sides, 1.0) for room in rooms if prop.sides)
        return _ROOM_AT_ITS_SIDES * sum(share for share in shares if share > _NO_USE_BESIDE) / 2

    if prop.at == "head":
        length = within(wall.length / 2)
        yield length, _OFF_CENTRE * abs(length - wall.length / 2)
        return
    if prop.at == "line":
        for end, way, kind in ((first, 1, stretch.before), (last, -1, stretch.after)):
            yield (
                end + way * min(0.0 if kind in ("", "door", "window") else prop.sides, slack),
                _FOR_A_LINE * min(slack, _FAR_APART),
            )
        return
    if prop.at == "corner":
        ends = ((first, stretch.before), (last, stretch.after))
        yield from ((length, _abutting(kind, prop)) for length, kind in ends if kind == "wall" or not prop.apart)
        if slack > _FAR_APART and not prop.apart:
            yield middle, 0.0
    else:
        yield middle, _IN_THE_MIDDLE + room_beside(middle)
        if slack > 2 * elbow:
            inset = prop.sides if slack > 2 * prop.sides else elbow
            for length, kind in ((first + inset, stretch.before), (last - inset, stretch.after)):
                yield length, room_beside(length) + (_BY_ANOTHER_PROP if kind == "wall" else 0.0)
    if prop.at == "window":
        for start, end, _ in panes:
            length = within((start + end) / 2)
            if start < length < end:
                yield length, _UNDER_A_WINDOW + room_beside(length)
    if tight:
        yield from ((first + number * _STEP, -1.0) for number in range(1, min(int(slack / _STEP) + 1, 12)))


def _abutting(kind: str, prop: Prop) -> float:
    if kind in (prop.joins or (prop.type,)) and not prop.apart:
        return _BY_ITS_LIKE
    if kind in ("wall", "door"):
        return _IN_A_CORNER if kind == "wall" else _BESIDE_A_DOOR
    return 0.0 if kind in _NOT_PROPS or prop.apart else _BY_ANOTHER_PROP


def _is_across(panes: list[tuple[float, float, float]], length: float, width: float, top: float) -> bool:
    return any(start < length + width / 2 and end > length - width / 2 and sill < top for start, end, sill in panes)
