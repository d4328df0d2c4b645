"""Reading where a street goes: roads from curves, faces from meshes, and what is built already.

`units` are the scene's to a metre of the plan.
"""

from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...client.steps import Failure
from ...plan.geometry.loops import Loop
from ...scene.plots import is_plot, plot_record
from ...scene.records import is_root
from ...scene.tree import Object, place_in
from ...street.blocks import Face
from ...street.plots import Land, counter_clockwise, rectangle
from ...street.roads import Road
from .. import ground
from ..input_meshes import InputMesh, copy_of, from_above, is_level, is_partly_selected
from ..outlines import outline_and_holes
from ..polygons import simplified

STOREY = 3.0  # metres of a solid's height for each storey
WELD = 0.001
CURVE_RESOLUTION = 16  # points for each segment, at least
# A winding road, and a lane that leaves it, in metres from the 3D cursor.
VILLAGE_ROADS = (((-62, -10), (-24, 4), (18, -4), (60, 12)), ((-3, 0), (0, 26), (-10, 52)))


def roads_of(curve: Object, units: float) -> Iterator[Road]:
    """One for each spline. A bevel or a fill makes no difference."""
    bare = curve.data.copy()
    bare.dimensions = "3D"
    bare.bevel_depth = bare.extrude = bare.offset = 0
    bare.bevel_object = None
    bare.resolution_u = max(bare.resolution_u, CURVE_RESOLUTION)
    holder = bpy.data.objects.new(curve.name, bare)
    mesh: Any = holder.to_mesh()
    placement = place_in(None, curve)
    points = [placement @ vertex.co / units for vertex in mesh.vertices] if mesh else []
    edges = [edge.vertices[:] for edge in mesh.edges] if mesh else []
    bpy.data.batch_remove([holder, bare])
    lines: list[list[int]] = []
    for start, end in edges:  # a spline's edges follow each other
        if lines and lines[-1][-1] == start:
            lines[-1].append(end)
        else:
            lines.append([start, end])
    roads = (Road([(complex(*points[number].xy), points[number].z) for number in line]) for line in lines)
    return (road for road in roads if road.length)


def new_village_curve(collection: Any, middle: Vector, units: float) -> Object:
    """For a street that is asked for with nothing selected."""
    curve: Any = bpy.data.curves.new("Road", "CURVE")
    curve.dimensions = "3D"
    for road in VILLAGE_ROADS:
        spline = curve.splines.new("BEZIER")
        spline.bezier_points.add(len(road) - 1)
        for point, (x, y) in zip(spline.bezier_points, road, strict=True):
            point.co = x * units, y * units, 0
            point.handle_left_type = point.handle_right_type = "AUTO"
    obj = bpy.data.objects.new("Road Curve", curve)
    obj.location = middle
    collection.objects.link(obj)
    return obj


def faces_of(context: Any, obj: Object, units: float) -> Iterator[Face]:
    """Of the selected part of a mesh, or of all of it. A solid, a ring of edges or a group of triangles is one face."""
    mesh = copy_of(context, obj)
    try:
        placement = place_in(None, obj)
        mesh.transform(placement)
        bmesh.ops.scale(mesh, vec=(1 / units,) * 3, verts=mesh.verts)
        if placement.is_negative:
            bmesh.ops.reverse_faces(mesh, faces=mesh.faces)
        mesh.normal_update()
        for vertices in _islands(mesh):
            faces = list(dict.fromkeys(face for vertex in vertices for face in vertex.link_faces))
            if all(map(is_level, faces)) and any(len(face.verts) > 3 for face in faces):
                yield from (Face(_loop(from_above(face.verts)), max(v.co.z for v in face.verts)) for face in faces)
            elif len(vertices) > 2:
                yield _foot_of(obj.name, vertices, faces)
    finally:
        mesh.free()


def is_in_the_way(obj: Object, faces: list[Face]) -> bool:
    """Whether a mesh is all solids that buildings will take the place of."""
    return not is_partly_selected(obj.data) and all(face.storeys for face in faces)


def built_land(scene: Any, units: float) -> Land:
    """What the scene's buildings and houses cover."""
    land = Land()
    for obj in scene.objects:
        if is_plot(obj) and not (record := plot_record(obj)).is_unfit:
            outline = in_world(record.loop, place_in(None, obj) @ Matrix.Scale(record.units, 4), units)
            land.take(counter_clockwise(outline))
        elif is_root(obj) and len(corners := ground.plan_corners(obj)):
            land.take(counter_clockwise(in_world(_box_around(corners), ground.plan_to_world(obj), units)))
    return land


def in_world(points: Loop, placement: Matrix, units: float) -> Loop:
    """Seen from above, in the plan's metres."""
    placed = (placement @ Vector((point.real, point.imag, 0)) for point in points)
    return [complex(point.x, point.y) / units for point in placed]


def _box_around(corners: np.ndarray) -> Loop:
    return rectangle(complex(*corners.min(0)), 1, *np.ptp(corners, axis=0).tolist())


def _islands(mesh: Any) -> Iterator[list[Any]]:
    seen = set()
    for first in mesh.verts:
        if first not in seen:
            seen.add(first)
            island = [first]
            for vertex in island:
                neighbours = (edge.other_vert(vertex) for edge in vertex.link_edges)
                found = [other for other in neighbours if other not in seen]
                island += found
                seen.update(found)
            yield island


def _foot_of(name: str, vertices: list[Any], faces: list[Any]) -> Face:
    low, high = (extreme(vertex.co.z for vertex in vertices) for extreme in (min, max))
    island: Any = bmesh.new()
    copies = {vertex: island.verts.new(vertex.co - Vector((0, 0, low))) for vertex in vertices}
    for edge in dict.fromkeys(edge for vertex in vertices for edge in vertex.link_edges):
        island.edges.new([copies[vertex] for vertex in edge.verts])
    for face in faces:
        island.faces.new([copies[vertex] for vertex in face.verts])
    island.normal_update()
    is_solid = not all(map(is_level, faces))
    try:
        outline, _ = outline_and_holes(InputMesh(name, island, [], Vector()))
    except Failure:
        return Face(_box_around(from_above(vertices)), low, problem="Its faces do not meet the ground in one outline.")
    finally:
        island.free()
    if not is_solid:
        return Face(_loop(outline), high)
    eaves = max(vertex.co.z for face in faces if not is_level(face) for vertex in face.verts)
    return Face(_loop(outline), low, storeys=max(round((eaves - low) / STOREY), 1))


def _loop(polygon: np.ndarray) -> Loop:
    corners = simplified(polygon)
    return [complex(x, y) for x, y in (corners if len(corners) > 2 else polygon).tolist()]
