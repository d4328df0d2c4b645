"""Plots along both sides of some roads."""

import cmath
import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from random import Random

from ..plan.geometry.loops import Loop, Segment, dot, unit
from .brief import LEFT, Brief
from .plots import Land, Plot, rectangle
from .shapes import Shape, any_shape

STRETCH = 3.0
BEND = math.radians(15)
DISC_CORNERS = 12
STEP = 1.0  # by which a building that does not fit moves on
NUDGES = (0.0, 0.5, 1.0, 2.0)  # by which it may stand back from a bend
TERRACE_LENGTHS = (2, 6)  # buildings
TRIES_PER_ROW = 8  # steps, after which other buildings are tried
STAGGER = 0.5  # detached buildings stand back, and apart, by up to this share more


class Road:
    """A line of points, with the height of each."""

    def __init__(self, points: list[tuple[complex, float]]) -> None:
        self.points = points[:1] + [point for before, point in pairwise(points) if point[0] != before[0]]
        self.distances = [0.0, *accumulate(abs(b - a) for (a, _), (b, _) in pairwise(self.points))]
        self.length = self.distances[-1]

    def at(self, distance: float) -> tuple[complex, float]:
        """The point so far along it, and its height."""
        after = min(max(bisect_right(self.distances, distance), 1), len(self.points) - 1)
        (start, low), (end, high) = self.points[after - 1 : after + 1]
        share = (distance - self.distances[after - 1]) / abs(end - start)
        return start + share * (end - start), low + share * (high - low)

    def reversed(self) -> "Road":
        return Road(self.points[::-1])

    def stretches(self) -> list[Segment]:
        """Straight pieces of one length that follow it."""
        steps = math.ceil(self.length / STRETCH)
        points = [self.at(self.length * step / steps)[0] for step in range(steps + 1)]
        return [(start, end) for start, end in pairwise(points) if start != end]

    def cover(self, width: float) -> Iterator[Loop]:
        """Loops that cover it at some width: a rectangle on each stretch, and a disc at its ends and its bends."""
        before = 0j
        for start, end in self.stretches():
            along = unit(end - start)
            if dot(along, before) < math.cos(BEND):
                yield _disc(start, width / 2)
            yield rectangle(start - 1j * along * width / 2, along, abs(end - start), width)
            before = along
        yield _disc(self.points[-1][0], width / 2)


def _disc(middle: complex, radius: float) -> Loop:
    return [middle + cmath.rect(radius, math.tau * corner / DISC_CORNERS) for corner in range(DISC_CORNERS)]


def plots_along(roads: list[Road], brief: Brief, built: Land) -> Iterator[Plot | None]:
    """Each keeps clear of the roads, of what is built and of the others. None stands for a try that failed."""
    paved = Land()
    for road in roads:
        for loop in road.cover(brief.road_width + 2 * brief.setback):
            paved.take(loop)
            yield None
    for number, road in enumerate(roads):
        for side in brief.sides:
            rng = Random(f"{brief.seed} {number} {side}")
            yield from _on_the_left(road if side == LEFT else road.reversed(), brief, rng, paved, built)


def _on_the_left(road: Road, brief: Brief, rng: Random, paved: Land, built: Land) -> Iterator[Plot | None]:
    distance, tries = 0.0, 0
    row: list[Shape] = []
    while distance < road.length:
        if tries % TRIES_PER_ROW == 0:
            row = [any_shape(brief, rng) for _ in range(rng.randint(*TERRACE_LENGTHS) if brief.terraced else 1)]
        slack = 1 if brief.terraced else 1 + STAGGER * rng.random()
        setback = brief.road_width / 2 + brief.setback * slack
        shorter_rows = (row[:length] for length in range(len(row), 0, -1))
        tried = (_placed(each, road, distance, setback, brief.gap, paved, built) for each in shorter_rows)
        if plots := next(filter(None, tried), None):
            for plot in plots:
                built.take(plot.outline)
                yield plot
            distance += abs(plots[-1].front[1] - plots[0].front[0]) + brief.gap * slack
            tries = 0
        else:
            yield None
            distance += STEP
            tries += 1


def _placed(
    row: list[Shape], road: Road, distance: float, setback: float, gap: float, paved: Land, built: Land
) -> list[Plot]:
    """Buildings wall to wall, from some distance along a road; none if they do not fit there."""
    width, depth = sum(shape.width for shape in row), max(shape.depth for shape in row)
    if distance + width > road.length:
        return []
    start, end = road.at(distance)[0], road.at(distance + width)[0]
    if abs(end - start) < width / 2:  # a hairpin bend
        return []
    east = unit(end - start)
    corners = (start + 1j * east * (setback + nudge) for nudge in NUDGES)
    corner = next((point for point in corners if paved.is_free(rectangle(point, east, width, depth))), None)
    if corner is None or not built.is_free(rectangle(corner, east, width, depth, gap)):
        return []
    plots = []
    for shape in row:
        outline = [corner + east * point for point in shape.outline]
        on_road, height = road.at(distance + shape.width / 2)
        front, to_road = (corner, corner + east * shape.width), dot(corner - on_road, 1j * east)
        plots.append(Plot(outline, front, height, shape.seed, shape.kind, to_road=to_road))
        corner += east * shape.width
        distance += shape.width
    return plots
