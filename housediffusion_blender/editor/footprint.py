"""The outline that a house must fill: taken from an object, and given to the diagram."""

import json
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ..client.steps import Failure
from . import ground, storeys
from .properties import FORMAT, diagram_of

FLATNESS = 0.05  # metres: a corner that is nearer than this to a straight wall is none


def area_of(outline: Any) -> float:
    """Negative if it runs clockwise."""
    x, y = np.transpose(outline)
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def set_footprint(root: Object, outline: Any) -> None:
    """In the plan's frame. Free bubbles that lie elsewhere come over it, since pins and sketches share that frame."""
    outline, diagram = _simplified(np.asarray(outline, dtype=float)) if len(outline) > 2 else [], diagram_of(root)
    if len(outline) < 3:
        raise Failure("That outline encloses nothing. Give it three corners or more.")
    diagram.format = FORMAT
    diagram.footprint_json = json.dumps((outline[:: -1 if area_of(outline) < 0 else 1].round(6) + 0.0).tolist())
    if diagram.rooms and not any(room.pinned for room in diagram.rooms):
        low, high, middle = outline.min(0), outline.max(0), np.mean([room.at for room in diagram.rooms], 0)
        if (middle < low).any() or (middle > high).any():
            for room in diagram.rooms:
                room.at = (room.at[:] + (low + high) / 2 - middle).round(2)
    diagram.shift = 0
    ground.make_way(root)
    storeys.show(root, 0)


def take_from(context: Context, source: Object, root: Object) -> None:
    """The house's ground floor rises or sinks to the outline's height."""
    points = _outline_of(context, source, ground.plan_to_world(root).inverted_safe() @ source.matrix_world)
    set_footprint(root, points[:, :2])
    if source not in root.children_recursive:
        rise = ground.plan_to_world(root).to_3x3() @ Vector((0, 0, points[:, 2].min()))
        root.matrix_world = Matrix.Translation(rise) @ root.matrix_world


def _outline_of(context: Context, source: Any, to_plan: Matrix) -> np.ndarray:
    """Of a mesh's selected faces, or of the whole object as it is seen, modifiers and all."""
    picked = source.type == "MESH" and 0 < sum(vertex.select for vertex in source.data.vertices) < len(
        source.data.vertices
    )
    owner = source if picked else source.evaluated_get(context.evaluated_depsgraph_get())
    mesh = owner.to_mesh()
    try:
        mesh.transform(to_plan)
        faces = [face for face in mesh.polygons if (face.select or not picked) and abs(face.normal.z) > 0.5]
        base = [face for face in faces if face.normal.z < 0] or faces  # of a solid, only the underside
        uses = Counter(edge for face in base for edge in face.edge_keys)
        rim = [edge for edge, count in uses.items() if count == 1]
        loop = _loop(rim or [edge.key for edge in mesh.edges if edge.select or not picked])
        if not loop:
            raise Failure(f"{source.name} is not one outline. Select level faces that touch and have no hole.")
        return np.array([mesh.vertices[index].co for index in loop])
    finally:
        owner.to_mesh_clear()


def _loop(edges: list[tuple[int, int]]) -> list[int]:
    """The vertices in order, if the edges form one ring or one chain."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    if not edges or any(len(others) > 2 for others in neighbours.values()):
        return []
    loop = {min(neighbours, key=lambda vertex: len(neighbours[vertex])): None}
    while onward := [other for other in neighbours[next(reversed(loop))] if other not in loop]:
        loop[onward[0]] = None
    return list(loop) if len(loop) == len(neighbours) else []


def _simplified(outline: np.ndarray) -> np.ndarray:
    """Without the points that lie along a wall, as those of a curve or a subdivided face do."""
    points = outline @ [1, 1j]

    def corners_between(first: int, last: int) -> list[int]:
        span = points[np.arange(first, last + 1) % len(points)] - points[first % len(points)]
        aside = np.abs((span * np.exp(-1j * np.angle(span[-1]))).imag if abs(span[-1]) > FLATNESS else span)
        if aside.max() <= FLATNESS:
            return []
        corner = first + int(aside.argmax())
        return [*corners_between(first, corner), corner, *corners_between(corner, last)]

    start = int(np.abs(points - points.mean()).argmax())  # surely a corner
    kept = outline[np.array([start, *corners_between(start, start + len(points))]) % len(points)]
    # A split may fall in the middle of a wall that is parallel to its chord.
    before, after = (kept - np.roll(kept, 1, 0)) @ [1, 1j], (np.roll(kept, -1, 0) - kept) @ [1, 1j]
    return kept[np.abs(np.angle(after * before.conj())) > 1e-3]
