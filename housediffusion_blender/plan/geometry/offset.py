"""Moving loops sideways, with mitred corners."""

from .loops import Loop, cross, dot, is_simple, sides, simplified, unit

_SHORTEST = 1e-3
_NOTHING = 1e-9
_RETREAT = 0.8  # the share of a depth that is tried next


def mitre(before: complex, after: complex) -> complex:
    """Where a corner between two unit directions goes when both sides move 1 to their left."""
    return 1j * (before + after) / max(1 + dot(before, after), 1e-14)


def offset(loops: list[Loop], wanted: float) -> tuple[list[Loop], float]:
    """The loops moved to their left, point for point, and by how much: less than wanted where they would cross.

    A side that shrinks away keeps its place in the loop, with both of its ends on one point.
    """
    depth = wanted
    while depth > _SHORTEST:
        moved = [_moved(loop, depth) for loop in loops]
        if all(moved) and is_simple([without_repeats(loop) for loop in moved]):
            return moved, depth
        depth *= _RETREAT
    return loops, 0.0


def without_repeats(loop: Loop) -> Loop:
    """An offset loop, less the sides that shrank away."""
    return simplified(loop, _NOTHING)


def _moved(loop: Loop, depth: float) -> Loop:
    """Drops the most shrunken side until none runs backwards. Empty if that leaves no loop."""
    directions = [unit(end - start) for start, end in sides(loop)]
    lines = [(point + 1j * depth * direction, direction) for point, direction in zip(loop, directions, strict=True)]
    alive = list(range(len(loop)))
    while len(alive) > 2:
        starts = []
        for before, index in zip(alive[-1:] + alive, alive, strict=False):
            point, direction = lines[index]
            other, other_direction = lines[before]
            turn = cross(direction, other_direction)
            if abs(turn) < _NOTHING:
                return []
            starts.append(point + direction * cross(other - point, other_direction) / turn)
        lengths = [dot(end - start, directions[k]) for k, (start, end) in zip(alive, sides(starts), strict=True)]
        if min(lengths) > _SHORTEST:
            return _with_dropped_sides(dict(zip(alive, starts, strict=True)), len(loop))
        del alive[lengths.index(min(lengths))]
    return []


def _with_dropped_sides(starts: dict[int, complex], count: int) -> Loop:
    """A start for each of `count` sides. A dropped one starts where the next that is left does."""
    point = starts[min(starts)]
    backwards = []
    for index in reversed(range(count)):
        point = starts.get(index, point)
        backwards.append(point)
    return backwards[::-1]
