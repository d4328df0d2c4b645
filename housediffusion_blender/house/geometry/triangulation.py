"""The constrained Delaunay triangulation of a region, by a front that advances from its boundary."""

from collections.abc import Iterable

from ...plan.geometry.loops import Loop, Segment, crosses

_ON_THE_LINE = 1e-7  # a point this near an edge's line makes no triangle with it


def triangulated(boundary: list[Segment]) -> list[Loop]:
    """Counter-clockwise triangles over the region that lies left of the edges, with no corners but theirs."""
    front = dict.fromkeys(boundary)  # around what is not covered yet
    used = set(front)
    triangles = []
    while front:
        (start, end), _ = front.popitem()
        apex = _apex(start, end, front)
        if apex is None:  # the boundary encloses nothing here
            continue
        triangles.append([start, end, apex])
        for first, second in ((end, apex), (apex, start)):
            if (first, second) in front:
                del front[first, second]
            elif (second, first) not in used:
                front[second, first] = None
                used.add((second, first))
    return triangles


def _apex(start: complex, end: complex, front: Iterable[Segment]) -> complex | None:
    """Of the front's points that see an edge from its left, the one to which it looks widest."""
    run = end - start
    least_height = _ON_THE_LINE / abs(run)
    candidates = []
    for point, _ in front:
        local = (point - start) / run  # with the edge from 0 to 1
        if local.imag > least_height:
            cotangent = local.real * (local.real - 1) / local.imag + local.imag  # of the angle at the point
            candidates.append((cotangent, point))
    candidates.sort(key=lambda candidate: candidate[0])
    for _, point in candidates:
        if not any(_blocks(edge, start, point) or _blocks(edge, end, point) for edge in front):
            return point
    return None


def _blocks(edge: Segment, start: complex, end: complex) -> bool:
    return start not in edge and end not in edge and crosses(start, end, *edge)
