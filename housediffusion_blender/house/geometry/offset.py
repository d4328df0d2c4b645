"""Moving loops sideways, with mitred corners."""

from .loops import Loop, cross, dot, is_simple, sides, simplified, unit

_SHORTEST = 1e-3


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
        depth *= 0.8
    return loops, 0.0


def without_repeats(loop: Loop) -> Loop:
    return simplified(loop, 1e-9)


def _moved(loop: Loop, depth: float) -> Loop:
    directions = [unit(end - start) for start, end in sides(loop)]
    lines = [(point + 1j * depth * direction, direction) for point, direction in zip(loop, directions, strict=True)]
    alive = list(range(len(loop)))
    while len(alive) > 2:
        starts = []
        for before, index in zip(alive[-1:] + alive, alive, strict=False):
            (point, direction), (other, other_direction) = lines[index], lines[before]
            if abs(turn := cross(direction, other_direction)) < 1e-9:
                return []
            starts.append(point + direction * cross(other - point, other_direction) / turn)
        lengths = [dot(end - start, directions[k]) for k, (start, end) in zip(alive, sides(starts), strict=True)]
        if min(lengths) > _SHORTEST:
            start_of, point, moved = dict(zip(alive, starts, strict=True)), starts[0], []
            for index in reversed(range(len(loop))):
                point = start_of.get(index, point)
                moved.append(point)
            return moved[::-1]
        del alive[lengths.index(min(lengths))]
    return []
