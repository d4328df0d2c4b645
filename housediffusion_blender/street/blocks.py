"""Plots from the faces of a block: each face is a building's footprint, or a lot to stand one on."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from ..plan.geometry.loops import Loop, Segment, area, contains, crosses, dot, is_simple, nearest, sides, unit
from .brief import Brief
from .plots import Land, Plot, counter_clockwise, rectangle
from .roads import Road
from .shapes import MOST_SEED, NARROWEST, Shape, any_shape

SHORTEST_FRONT = 2.0  # of free wall, for a door
AMPLE_FRONT = 6.0  # a longer wall is no better a front
LARGEST_SIDE = 1000.0
SHRINKS = (1.0, 1.0, 0.9, 0.8, 0.8, 0.7, 0.7, 0.6, 0.6, 0.6)  # of the buildings that are tried on a lot
TERRACE_DEPTHS = (1.0, 0.85, 0.7)  # as shares of the depth that gives a building its area
_INSIDE = -0.02  # the margin of a rectangle that may lie on a lot's edge


@dataclass(frozen=True)
class Face:
    outline: Loop
    height: float = 0.0
    storeys: int | None = None  # of the solid that it is the foot of
    problem: str = ""


def plots_on(faces: list[Face], as_lots: bool, roads: list[Road], brief: Brief, built: Land) -> Iterator[Plot | None]:
    """One for each face. It faces the nearest road or, without any, away from the middle of the block."""
    outlines = [counter_clockwise(face.outline) for face in faces]
    problems = [face.problem or _fault(outline) for face, outline in zip(faces, outlines, strict=True)]
    block = Land()
    for outline, problem in zip(outlines, problems, strict=True):
        if not problem:
            block.take(outline)
            yield None
    middle = sum(map(_middle, outlines)) / len(outlines)
    stretches = [stretch for road in roads for stretch in road.stretches()]
    for number, (face, outline, problem) in enumerate(zip(faces, outlines, problems, strict=True)):
        rng = Random(f"{brief.seed} {number}")
        centre = _middle(outline)
        on_roads = (nearest(centre, *stretch) for stretch in stretches)
        street = min(on_roads, key=lambda point: abs(point - centre), default=2 * centre - middle)
        front = None if problem else _front(outline, block.party_walls(outline), street - centre)
        plot = Plot(outline, front or (centre, centre + 1), face.height, rng.randrange(MOST_SEED), "", face.storeys)
        if not front:
            plot.problem = problem or "Its neighbours leave it no wall for a front door."
        elif as_lots:
            plot = _standing_on(plot, brief, rng)
        if not (plot.problem or built.is_free(plot.outline)):
            plot.problem = "It overlaps another building."
        if not plot.problem:
            built.take(plot.outline)
        yield plot


def _fault(outline: Loop) -> str:
    if len(outline) < 3 or not area(outline) or not is_simple([outline]):
        return "Its outline crosses itself, or has no area."
    if max(abs(end - start) for start, end in sides(outline)) > LARGEST_SIDE:
        return f"It is over {LARGEST_SIDE:g} m long."
    return ""


def _middle(points: Loop) -> complex:
    return sum(points) / len(points)


def _front(outline: Loop, party_walls: list[Segment], to_the_street: complex) -> Segment | None:
    """The free wall that best faces the street."""
    wanted = unit(to_the_street) if abs(to_the_street) > 1 else -1j
    merits = {}
    for start, end in sides(outline):
        shared = sum(abs(b - a) for a, b in party_walls if abs(nearest((a + b) / 2, start, end) - (a + b) / 2) < 1e-6)
        if (free := abs(end - start) - shared) >= SHORTEST_FRONT:
            facing = dot(-1j * unit(end - start), wanted)
            merits[start, end] = (1.5 + facing) ** 2 * min(free, AMPLE_FRONT)
    return max(merits, key=merits.__getitem__, default=None)


def _standing_on(lot: Plot, brief: Brief, rng: Random) -> Plot:
    """A building that keeps its distances from a lot's edges. A terraced one takes the lot's whole width."""
    frontage = abs(lot.front[1] - lot.front[0])
    for shrink in SHRINKS:
        shape = any_shape(brief, rng, shrink)
        for each in _as_wide_as(frontage, shape) if brief.terraced else [shape, _as_box(frontage - brief.gap, shape)]:
            corner = lot.origin + lot.east * complex(-each.width / 2, brief.setback)
            margin = _INSIDE + (0 if brief.terraced else brief.gap / 2)
            inward = 1j * lot.east * (margin - _INSIDE)  # the front has its setback instead of the margin
            needed = rectangle(corner + inward, lot.east, each.width, each.depth - abs(inward), margin)
            if min(each.width, each.depth) >= 0.75 * NARROWEST and _lies_within(needed, lot.outline):
                outline = [corner + lot.east * point for point in each.outline]
                return Plot(outline, (corner, corner + lot.east * each.width), lot.height, each.seed, each.kind)
    lot.problem = "No building of the mix fits on it. Lower the setback or the gap, or add a smaller kind."
    return lot


def _as_wide_as(width: float, shape: Shape) -> list[Shape]:
    return [_as_box(width, shape, share) for share in TERRACE_DEPTHS]


def _as_box(width: float, shape: Shape, share: float = 1.0) -> Shape:
    """A rectangle of some width, with a share of a shape's area."""
    width = max(width, 1.0)
    depth = max(share * area(shape.outline) / width, NARROWEST)
    return Shape(rectangle(0j, 1, width, depth), width, depth, shape.kind, shape.seed)


def _lies_within(inner: Loop, outer: Loop) -> bool:
    boundary = sides(outer)
    is_cut = any(crosses(*side, *other) for side in sides(inner) for other in boundary)
    return not is_cut and all(contains(boundary, point) for point in inner)
