"""Finding where a mesh meets the ground: its outline, and the holes in it that are open to the sky."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ..client.steps import Failure
from .input_meshes import LEVEL, InputMesh, from_above, is_level
from .polygons import area_of, covering, point_inside, triangles_of

# The foot of a building is what starts this near its lowest point: in metres, and at most as a share of its height.
FOOT_HEIGHT = 1.5
FOOT_SHARE = 0.25
NO_AREA = 0.01  # square metres: seen from above, the rim of a window has less
HOLLOW = 0.75  # a hole that takes more than this share of the outline is the inside of its walls

Loop = list[Any]  # vertices in order


def outline_and_holes(given: InputMesh) -> tuple[np.ndarray, list[np.ndarray]]:
    """Raises Failure unless there is just one outline."""
    loops = [from_above(loop) for loop in _loops_on_ground(given)]
    loops = [loop for loop in loops if len(loop) > 2 and abs(area_of(loop)) > NO_AREA]
    if not loops:
        raise Failure(f"{given.name} encloses nothing. Give it three corners or more.")
    outline, *others = sorted(loops, key=lambda loop: -abs(area_of(loop)))
    inside = triangles_of(outline)
    roofs: Any = BVHTree.FromBMesh(given.bmesh)
    holes: list[np.ndarray] = []
    for loop in others:
        point = point_inside(loop)
        if not covering(inside, point).any():
            raise _not_one_outline(given)
        is_roofed = roofs.ray_cast((*point, -1), (0, 0, 1))[0] is not None
        is_hollow = abs(area_of(loop) / area_of(outline)) > HOLLOW
        is_in_hole = any(covering(triangles_of(hole), point).any() for hole in holes)
        if not (is_roofed or is_hollow or is_in_hole):
            holes.append(loop)
    return outline, holes


def _loops_on_ground(given: InputMesh) -> Iterator[Loop]:
    """The rims of a flat mesh. Of a solid, those of its underside, or if it has none, the feet of its walls."""
    mesh = given.bmesh
    walls = [face for face in mesh.faces if not is_level(face)]
    height = max((vertex.co.z for vertex in mesh.verts), default=0)
    foot = min(FOOT_HEIGHT, FOOT_SHARE * height) if walls else height

    def starts_low(vertices: Any) -> bool:
        return any(vertex.co.z <= foot for vertex in vertices)

    underside = [face for face in mesh.faces if face.normal.z < -LEVEL and starts_low(face.verts)]
    faces = (underside or walls) if walls else mesh.faces
    for neighbours in _pieces(_rim(faces) or mesh.edges):
        if starts_low(neighbours):
            if any(len(others) > 2 for others in neighbours.values()):
                raise _not_one_outline(given)
            yield _in_order(neighbours)


def _rim(faces: Any) -> list[Any]:
    """The edges that only one of these faces has."""
    uses = Counter(edge for face in faces for edge in face.edges)
    return [edge for edge, count in uses.items() if count == 1]


def _pieces(edges: Any) -> Iterator[dict[Any, list[Any]]]:
    """For each group of edges that touch, the neighbours of each of its vertices."""
    neighbours = defaultdict(list)
    for edge in edges:
        for vertex in edge.verts:
            neighbours[vertex].append(edge.other_vert(vertex))
    while neighbours:
        piece = {}
        waiting = [next(iter(neighbours))]
        while waiting:
            if (vertex := waiting.pop()) in neighbours:
                piece[vertex] = neighbours.pop(vertex)
                waiting += piece[vertex]
        yield piece


def _in_order(neighbours: dict[Any, list[Any]]) -> Loop:
    """Round a ring, or along a chain from one of its ends."""
    loop = [min(neighbours, key=lambda vertex: len(neighbours[vertex]))]
    while len(loop) < len(neighbours):
        loop.append(next(other for other in neighbours[loop[-1]] if other not in loop[-2:]))
    return loop


def _not_one_outline(given: InputMesh) -> Failure:
    return Failure(f"{given.name} is not one outline. Select the faces of one building, or level faces that touch.")
