"""Taking a footprint from an object, and drawing one."""

import math

import bpy
import numpy as np
import pytest
from mathutils import Vector

from housediffusion_blender.editor import footprint, ground
from housediffusion_blender.editor.polygons import area_of
from housediffusion_blender.ui.viewport.outline import Outline
from housediffusion_blender.ui.viewport.view import Plane
from tests.addon.driving import viewport
from tests.addon.modelling import building, loose_faces, mesh_of, select, walls_round
from tests.house.sample_plans import rectangle

BLOCK = rectangle(0, 0, 15, 13)
YARD = rectangle(5, 4, 10, 9)
L_SHAPE = [(0, 0), (9, 0), (9, 4), (5, 4), (5, 7), (0, 7)]


def curve_of(points, kind, cyclic=True):
    curve = bpy.data.curves.new("Plot", "CURVE")
    spline = curve.splines.new(kind)
    spline.use_cyclic_u = cyclic
    controls = spline.points if kind == "POLY" else spline.bezier_points
    controls.add(len(points) - 1)
    for control, (x, y) in zip(controls, points, strict=True):
        control.co = (x, y, 0, 1)[: len(control.co)]
    for control in spline.bezier_points:
        control.handle_left_type = control.handle_right_type = "VECTOR"
    return curve


def in_world(root):
    bpy.context.view_layer.update()
    return [ground.plan_to_world(root) @ Vector((x, y, 0)) for x, y in root.housediffusion_diagram.footprint]


def same_points(these, those):
    return len(these) == len(those) and all(min(math.dist(a, b) for b in those) < 1e-3 for a in these)


@pytest.mark.parametrize(
    "data",
    [
        lambda: mesh_of(L_SHAPE, [range(6)]),
        lambda: mesh_of(L_SHAPE[::-1], [range(6)]),
        lambda: mesh_of([*L_SHAPE, (5, 0)], [(0, 6, 3, 4, 5), (6, 1, 2, 3)]),
        lambda: mesh_of(L_SHAPE, [], [(n, (n + 1) % 6) for n in range(6)]),
        lambda: curve_of(L_SHAPE, "BEZIER"),
        lambda: curve_of(L_SHAPE, "POLY", cyclic=False),
    ],
    ids=["face", "flipped face", "two faces", "edges", "bezier", "open curve"],
)
def test_the_footprint_lies_where_the_outline_does(ops, root, data):
    root.location, root.rotation_euler.z, root.housediffusion_house.scale = (-3, 2, 0), 0.4, 1.5
    source = select(data())
    source.location, source.rotation_euler.z = (40, 10, 3), 1.1
    ops.footprint_from_selection()
    assert same_points(in_world(root), [source.matrix_world @ Vector((x, y, 0)) for x, y in L_SHAPE])
    diagram = root.housediffusion_diagram
    assert area_of(diagram.footprint) == pytest.approx(51 / 1.5**2, rel=1e-4)
    middle = np.mean([room.at for room in diagram.rooms], 0)
    assert (np.min(diagram.footprint, 0) < middle).all()
    assert (middle < np.max(diagram.footprint, 0)).all()


def test_a_solid_gives_its_base_and_edit_mode_its_selected_face(ops, root):
    bpy.ops.mesh.primitive_cube_add(size=8)
    ops.footprint_from_selection()
    assert same_points(in_world(root), [(x, y, -4) for x in (-4, 4) for y in (-4, 4)])
    mesh = bpy.context.active_object.data
    for part in (*mesh.vertices, *mesh.edges, *mesh.polygons):
        part.select = False
    next(face for face in mesh.polygons if face.normal.z > 0.9).select = True
    bpy.ops.object.mode_set(mode="EDIT")
    ops.footprint_from_selection()
    assert same_points(in_world(root), [(x, y, 4) for x in (-4, 4) for y in (-4, 4)])


def ring(outline, hole, height=0):
    """Four faces round a hole."""
    sides = [(n, (n + 1) % 4) for n in range(4)]
    return [[(*corner, height) for corner in (outline[a], outline[b], hole[b], hole[a])] for a, b in sides]


def hipped_roof():
    """With eaves, which a footprint leaves out."""
    eaves = rectangle(-0.5, -0.5, 15.5, 13.5)
    return [[(*eaves[n - 1], 6), (*eaves[n], 6), (7, 6, 9)] for n in range(4)]


@pytest.mark.parametrize(
    "data",
    [
        lambda: building(BLOCK),
        lambda: building(BLOCK[::-1]),
        lambda: loose_faces(walls_round(BLOCK)),
        lambda: loose_faces([*walls_round(BLOCK), *hipped_roof()]),
        lambda: loose_faces([*walls_round(BLOCK), *walls_round(YARD), [(*corner, 6) for corner in BLOCK]]),
    ],
    ids=["flat roof", "inside out", "no roof", "eaves", "inner walls"],
)
def test_a_building_with_no_bottom_face_gives_the_feet_of_its_walls(ops, root, diagram, data):
    select(data()).location.z = 40
    ops.footprint_from_selection()
    assert same_points(in_world(root), [(x, y, 40) for x, y in BLOCK])
    assert footprint.holes_of(diagram) == []


@pytest.mark.parametrize("in_vertices", [False, True], ids=["moved object", "far vertices"])
def test_the_house_comes_over_to_a_building_12_km_away(ops, root, diagram, in_vertices):
    far = np.array([12_000, -3_000])
    outline = (L_SHAPE + far).tolist()
    obj = select(building(outline if in_vertices else L_SHAPE))
    if not in_vertices:
        obj.location.xy = far
    ops.footprint_from_selection()
    assert same_points(in_world(root), [(x, y, 0) for x, y in outline])
    assert np.abs(diagram.footprint).max() < 10
    assert area_of(diagram.footprint) == pytest.approx(51, abs=1e-3)


@pytest.mark.parametrize(
    "data",
    [
        lambda: loose_faces(ring(BLOCK, YARD)),
        lambda: loose_faces([*walls_round(BLOCK), *walls_round(YARD[::-1]), *ring(BLOCK, YARD, height=6)]),
    ],
    ids=["flat", "building"],
)
def test_a_hole_becomes_a_courtyard_that_goes_with_the_footprint(ops, root, diagram, exported, data):
    select(data())
    for _ in range(2):
        ops.footprint_from_selection()
    assert same_points(diagram.footprint, BLOCK)
    assert same_points(diagram.rooms["courtyard_1"].polygon, YARD)
    assert (len(diagram.rooms), exported()["doors"][-1]) == (5, ["living_room_1", "courtyard_1"])
    assert not ops.unlock_all.poll()
    ops.clear_footprint()
    assert (len(diagram.rooms), len(diagram.doors)) == (4, 4)


def test_a_diagrams_own_courtyard_takes_the_hole(ops, exported):
    select(loose_faces(ring(BLOCK, YARD)))
    ops.footprint_from_selection()
    ops.use_template(template="courtyard_house")
    (courtyard,) = (room for room in exported()["rooms"] if room["type"] == "courtyard")
    assert same_points(courtyard["polygon"], YARD)
    ops.clear_footprint()
    assert ["polygon" in room for room in exported()["rooms"] if room["type"] == "courtyard"] == [False]


def test_a_hole_too_narrow_for_a_room_is_built_over(ops, diagram):
    select(loose_faces(ring(BLOCK, rectangle(5, 4, 5.6, 9))))
    ops.footprint_from_selection()
    assert len(diagram.rooms) == 4


def test_a_footprint_can_come_before_the_rooms(ops, exported):
    select(mesh_of(L_SHAPE, [range(6)]))
    ops.footprint_from_selection()
    ops.use_template(template="studio")
    assert same_points(exported()["footprint"], L_SHAPE)


def test_what_is_not_one_outline_is_refused(ops, diagram):
    with pytest.raises(RuntimeError, match="Select a mesh"):
        ops.footprint_from_selection()
    select(mesh_of([(0, 0), (4, 0), (0, 4), (9, 0), (13, 0), (9, 4)], [(0, 1, 2), (3, 4, 5)]))
    with pytest.raises(RuntimeError, match="Plot is not one outline"):
        ops.footprint_from_selection()
    select(mesh_of([(0, 0, 0), (4, 0, 0), (4, 0, 3), (0, 0, 3)], [range(4)]))
    with pytest.raises(RuntimeError, match="encloses nothing"):
        ops.footprint_from_selection()
    assert not diagram.footprint


def test_a_drawn_outline_snaps_square_and_closes_on_its_first_corner(root):
    plane, outline = Plane(viewport(), ground.plan_to_world(root)), Outline(0.5)
    for point in [(0.1, -0.1), (8.9, 0.3), (9.3, 6.1), (0.3, 5.7)]:
        outline.aim(plane, plane.pixels(point), snap=True)
        assert not outline.closing
        outline.add_corner()
    assert np.array(outline.corners).tolist() == [[0, 0], [9, 0], [9, 6], [0, 6]]
    outline.aim(plane, plane.pixels((3.33, 2.22)), snap=False)
    assert outline.next == pytest.approx((3.33, 2.22))
    outline.aim(plane, plane.pixels((0.1, 0.1)), snap=True)
    assert outline.closing
