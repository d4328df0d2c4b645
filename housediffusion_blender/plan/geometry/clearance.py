"""Whether things fit: a disc on its way between places, and boxes that slide along a line."""

import math

from .loops import Loop, Segment, all_sides, corners, cross, crosses, distance, unit
from .offset import mitre

Span = tuple[float, float]

PLAY = 0.004  # how far things may overlap and still count as touching


def joined(places: list[list[complex]], barriers: list[Loop], radius: float) -> bool:
    """Whether a disc, on the left of the barriers, can visit a point of every place."""
    space = _FreeSpace(barriers, radius - 2 * PLAY)
    targets = [{point for point in place if space.holds(point)} for place in places]
    if not all(targets):
        return False
    bends = [
        point + radius * mitre(unit(point - before), unit(after - point))
        for loop in barriers
        for before, point, after in corners(loop)
        if cross(point - before, after - point) < 0
    ]
    unvisited = [point for target in targets for point in target] + [point for point in bends if space.holds(point)]
    for start in min(targets, key=len, default=()):
        missing = targets
        waiting = [start]
        while waiting:
            here = waiting.pop()
            in_sight = [point for point in unvisited if space.is_clear(here, point)]
            missing = [target for target in missing if target.isdisjoint(in_sight)]
            if not missing:
                return True
            unvisited = [point for point in unvisited if point not in in_sight]
            waiting += [point for point in in_sight if point != here]
    return not targets


class _FreeSpace:
    """Where the centre of a disc can be."""

    def __init__(self, barriers: list[Loop], radius: float) -> None:
        self.radius = radius
        self.barriers = all_sides(barriers)
        self._reaches = [(*_reach(*side, radius), *side) for side in self.barriers]

    def holds(self, point: complex) -> bool:
        x, y = point.real, point.imag
        for left, right, bottom, top, start, end in self._reaches:
            if left < x < right and bottom < y < top and distance(point, start, end) < self.radius:
                return False
        return True

    def is_clear(self, here: complex, there: complex) -> bool:
        """Whether the disc can go straight from one free point to another."""
        if here == there:
            return True
        length, way = abs(there - here), unit(there - here)
        for start, end in self.barriers:
            first, second = (start - here) / way, (end - here) / way  # with the way along x
            if 0 < first.real < length and abs(first.imag) < self.radius:
                return False
            if first.imag * second.imag < 0 and crosses(here, there, start, end):
                return False
        return True


def _reach(start: complex, end: complex, radius: float) -> tuple[float, float, float, float]:
    """The left, right, bottom and top of the box beyond which no disc touches a barrier."""
    left, right = (start.real, end.real) if start.real < end.real else (end.real, start.real)
    bottom, top = (start.imag, end.imag) if start.imag < end.imag else (end.imag, start.imag)
    return left - radius, right + radius, bottom - radius, top + radius


def blocked_shifts(box: Segment, barriers: list[Segment]) -> list[Span]:
    """The ranges of moves along x that put a box, given by its low and high corners, across a barrier."""
    left, bottom = box[0].real + PLAY, box[0].imag + PLAY
    right, top = box[1].real - PLAY, box[1].imag - PLAY
    spans = []
    for start, end in barriers:
        if (start.imag <= bottom and end.imag <= bottom) or (start.imag >= top and end.imag >= top):
            continue
        xs = [start.real, end.real]
        run = end - start
        if run.real and run.imag:  # only the part beside the box counts
            heights = (min(max(point.imag, bottom), top) for point in (start, end))
            xs = [start.real + run.real * (y - start.imag) / run.imag for y in heights]
        spans.append((min(xs) - right, max(xs) - left))
    return spans


def gaps(spans: list[Span]) -> list[Span]:
    """What lies between the spans, less the play."""
    found = []
    reached = -math.inf
    for low, high in sorted(spans):
        if -math.inf < reached < low:
            middle = (reached + low) / 2
            found.append((min(reached + PLAY, middle), max(low - PLAY, middle)))
        reached = max(reached, high)
    return found


def free_spans(whole: Span, blocked: list[Span]) -> list[Span]:
    """The stretches of a span before, between and after the blocked ones. One that is squeezed out runs backwards."""
    free = []
    low = whole[0]
    for start, end in sorted(blocked):
        free.append((low, min(start, whole[1])))
        low = max(low, end)
    return [*free, (low, whole[1])]
