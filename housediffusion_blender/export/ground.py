"""The ground around houses, with a hole under each so that it runs through no floor and no stair to a cellar."""

from collections.abc import Iterator, Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from mathutils.geometry import barycentric_transform, delaunay_2d_cdt

from ..house.model.house import as_built
from ..plan.access import entrance
from ..plan.geometry.loops import Loop, area, bounds
from ..plan.reading import read_plan
from ..scene.design import built_units, plan_of, settings_of
from ..scene.meshes import positions_of
from ..scene.roster import parts_in
from ..scene.tree import Object, place_in
from .engines.engine import Engine
from .frames import squared
from .stage import GRASS, ExportScene

_MARGIN = 30.0  # metres of flat ground around the houses
_BELOW_THE_FLOOR = 0.02
_BEFORE_THE_DOOR = 5.0
_HIGHEST_BANK = 10.0
_SAME_POINT = 1e-4
_LEAST_RISE = 0.05  # of a face's normal: a steeper face is left whole
_ALL_TRIANGLES = 0


def floor_plan_of(root: Object, place: Matrix) -> list[Loop]:
    """The rooms of a house's ground storey in metres, counter-clockwise. `place` is in the scene's units."""
    units = built_units(root)
    matrix = Matrix.Scale(1 / units, 4) @ place @ Matrix.Scale(units, 4)
    plan = as_built(read_plan(plan_of(root) or {}), settings_of(root))
    rooms = [room for room in plan.rooms if room.storey == 0]
    loops = [[complex(*(matrix @ Vector((at.real, at.imag, 0)))[:2]) for at in room.polygon] for room in rooms]
    return [loop if area(loop) > 0 else loop[::-1] for loop in loops]


def before_the_door(root: Object, place: Matrix) -> Matrix | None:
    """Some steps outside a house's entrance, looking at it. It is in metres, and `place` in the scene's units."""
    start = parts_in(root).get("player_start")
    if not (start and entrance(read_plan(plan_of(root) or {}))):
        return None
    inside = squared(Matrix.Scale(1 / built_units(root), 4) @ place @ place_in(root, start))
    return inside @ Matrix.Translation((0, -_BEFORE_THE_DOOR, 0))


def set_down(place: Matrix, grounds: Sequence[Object]) -> Matrix:
    """The same place on the highest of these staged meshes, if one lies above or below it."""
    above = place.translation + Vector((0, 0, _HIGHEST_BANK))
    trees: Any = (
        BVHTree.FromPolygons(positions_of(ground.data).tolist(), [face.vertices[:] for face in ground.data.polygons])
        for ground in grounds
    )
    hits = [hit for tree in trees if (hit := tree.ray_cast(above, Vector((0, 0, -1)))[0])]
    return Matrix.Translation(max(hits, key=lambda hit: hit.z) - place.translation) @ place if hits else place


def stage_ground(
    context: Any, stage: ExportScene, grounds: Sequence[Object | float], holes: list[Loop], engine: Engine
) -> Object:
    """A marker with the designer's meshes under it, and a flat one for each height. They collide by their faces."""
    marker = stage.add("ground")
    marker["marker"] = "ground"
    for number, ground in enumerate(grounds, 1):
        mesh = _flat(stage, holes, ground) if isinstance(ground, float) else _evaluated(context, ground)
        _cut(mesh, holes)
        mesh.transform(Matrix.Scale(stage.units_per_metre, 4))
        stage.add(f"ground_{number}{engine.ground_suffix}", mesh).parent = marker
    return marker


def _evaluated(context: Any, ground: Object) -> Any:
    """In the world's frame, in metres."""
    mesh = bpy.data.meshes.new_from_object(ground.evaluated_get(context.evaluated_depsgraph_get()))
    matrix = Matrix.Scale(context.scene.unit_settings.scale_length, 4) @ place_in(None, ground)
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()
    return mesh


def _flat(stage: ExportScene, holes: list[Loop], height: float) -> Any:
    low, high = bounds([point for hole in holes for point in hole] or [0j])
    xs, ys = (low.real - _MARGIN, high.real + _MARGIN), (low.imag - _MARGIN, high.imag + _MARGIN)
    mesh = bpy.data.meshes.new("ground")
    mesh.from_pydata([(x, y, height - _BELOW_THE_FLOOR) for y in ys for x in xs], [], [(0, 1, 3, 2)])
    mesh.materials.append(stage.material(GRASS))
    return mesh


def _cut(mesh: Any, holes: list[Loop]) -> None:
    if not holes:
        return
    boxes = np.array([[low.real, low.imag, high.real, high.imag] for low, high in map(bounds, holes)])
    surface: Any = bmesh.new()
    surface.from_mesh(mesh)
    bmesh.ops.triangulate(surface, faces=surface.faces[:])
    surface.normal_update()
    cut = []
    for face in surface.faces[:]:
        corners = np.array([vertex.co.xy for vertex in face.verts])
        is_near = ((boxes[:, :2] < corners.max(0)) & (boxes[:, 2:] > corners.min(0))).all(1)
        if is_near.any() and face.normal.z > _LEAST_RISE:
            cut.append(face)
            for piece in _pieces(corners.tolist(), [holes[index] for index in np.flatnonzero(is_near)]):
                _add_piece(surface, face, piece)
    bmesh.ops.delete(surface, geom=cut, context="FACES")
    bmesh.ops.remove_doubles(surface, verts=surface.verts[:], dist=_SAME_POINT)
    surface.to_mesh(mesh)
    surface.free()


def _pieces(triangle: list[list[float]], holes: list[Loop]) -> Iterator[list[Vector]]:
    """Triangles over what the holes leave of one."""
    points = [Vector(corner) for corner in triangle]
    outlines = [[0, 1, 2]]
    for hole in holes:
        outlines.append(list(range(len(points), len(points) + len(hole))))
        points += [Vector((point.real, point.imag)) for point in hole]
    vertices, _, faces, _, _, sources = delaunay_2d_cdt(points, [], outlines, _ALL_TRIANGLES, _SAME_POINT)
    for face, lies_in in zip(faces, sources, strict=True):
        if lies_in == [0]:
            yield [vertices[index] for index in face]


def _add_piece(surface: Any, face: Any, piece: list[Vector]) -> None:
    """A face in the plane of another, with its material and its UVs."""
    corners = [vertex.co for vertex in face.verts]
    shadow = [corner.xy.to_3d() for corner in corners]
    vertices = [surface.verts.new(barycentric_transform(point.to_3d(), *shadow, *corners)) for point in piece]
    added = surface.faces.new(vertices, face)
    added.normal_update()
    added.copy_from_face_interp(face)
