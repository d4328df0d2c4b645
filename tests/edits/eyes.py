"""What a designer sees in the viewport and the panel, as plain values. It runs in any Blender."""

from dataclasses import asdict
from itertools import zip_longest

import bpy
import numpy as np
from mathutils import Matrix

from housediffusion_blender.scene.design import settings_of
from housediffusion_blender.scene.edits import Details
from housediffusion_blender.scene.leaving import deleted_parts
from housediffusion_blender.scene.records import is_root, record_of, root_above
from housediffusion_blender.scene.roster import Roster, parts_in
from housediffusion_blender.scene.tree import place_in, unflat
from tests.edits.hands import MARK, TILT, house, press


def measures(triangles):
    """Area, first moments, and a sum that changes sign if the faces are turned inside out. Any cut into triangles gives
    the same."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    areas, middles = np.linalg.norm(normals, axis=1), triangles.mean(1)
    return [float(number) for number in (areas.sum(), *(areas @ middles), (normals * (middles + 1.7)).sum())]


def _measure(mesh, matrix):
    """Blender draws a mirrored mesh's faces the right way out."""
    points = np.array([matrix @ vertex.co for vertex in mesh.vertices]).reshape(-1, 3)
    corners = np.array([triangle.vertices for triangle in mesh.loop_triangles], int).reshape(-1, 3)
    return measures(points[corners[:, ::-1] if matrix.is_negative else corners])


def marks_in(mesh):
    """The numbers of the edits that a mesh has in it."""
    across = (corner.vector.x for corner in mesh.uv_layers[0].uv) if mesh and mesh.uv_layers else ()
    return [round(u - MARK) for u in across if u > MARK - 1]


def _tilts(matrix):
    number = round(matrix.to_euler().x / TILT)
    return [number] if number else []


def _describe(obj, root):
    used = {polygon.material_index for polygon in obj.data.polygons}
    return {
        "measures": _measure(obj.data, place_in(root, obj)),
        "edits": marks_in(obj.data) + _tilts(obj.matrix_basis),
        "modifiers": obj.modifiers.keys(),
        "loot": obj.get("loot"),
        "materials": [obj.material_slots[number].material.name for number in sorted(used)],
        "is_smooth": all(polygon.use_smooth for polygon in obj.data.polygons),
        "house": root_above(obj).name,
    }


def _set_aside(entry):
    move = Details.of(entry).move
    return [entry.name, marks_in(entry.mesh) + (_tilts(unflat(move)) if move else [])]


def _on_deleted_parts(root):
    """An edit stays on a part that was just deleted until the next rebuild, which sets it aside."""
    roster = Roster(root)
    objects = {name: roster.present[name] for name in roster.just_deleted() if roster.present[name]}
    edits = {name: marks_in(obj.data) + _tilts(obj.matrix_basis) for name, obj in objects.items()}
    return [[name, numbers] for name, numbers in edits.items() if numbers]


def look_at(root):
    settings = root.housediffusion_house
    return {
        "plan": settings.plan,
        "settings": asdict(settings_of(root)),
        "variants": [variant.plan_json for variant in root.housediffusion_variants.plans],
        "parts": {name: _describe(obj, root) for name, obj in parts_in(root).items() if obj.type == "MESH"},
        "set_aside": [_set_aside(entry) for entry in settings.set_aside] + _on_deleted_parts(root),
        "deleted": deleted_parts(root),
    }


def look():
    """Every house, and the meshes that are no house's parts."""
    roots = [obj for obj in bpy.context.scene.objects if is_root(obj)]
    parts = [obj for root in roots for obj in parts_in(root).values()]
    assert len(parts) == len(set(parts)), "two houses share a part"
    assert set(parts) <= set(bpy.context.scene.objects), "a part has left the scene"
    others = [obj for obj in bpy.context.scene.objects if obj.type == "MESH" and obj not in parts]
    return {
        "active": house().name,
        "houses": {root.name: look_at(root) for root in roots},
        "others": {obj.name: root_above(obj) and root_above(obj).name for obj in others},
    }


def viewport():
    """By its name in an export, each mesh on show in the active house with the cutaway closed.

    The frame is the world's, less the root's location and turn.
    """
    root = house()
    cut_away = [obj for obj in parts_in(root).values() if record_of(obj).hidden]
    for obj in cut_away:  # not through the setting, which would also bring the house's books up to date
        obj.hide_viewport = False
    depsgraph = bpy.context.evaluated_depsgraph_get()
    frame = Matrix.LocRotScale(root.location, root.rotation_euler, None).inverted()
    names = {obj: name for name, obj in parts_in(root).items()}
    found = {}
    for obj in bpy.context.visible_objects:
        if obj.type == "MESH" and (obj in names or root_above(obj) == root):
            shown = obj.evaluated_get(depsgraph)
            if shown.data.polygons:
                mesh = shown.to_mesh()
                mesh.validate()  # as exporters do: a Boolean can leave a face in twice
                found[names.get(obj, obj.name)] = _measure(mesh, frame @ shown.matrix_world)
                shown.to_mesh_clear()
    for obj in cut_away:
        obj.hide_viewport = True
    return found


def everything():
    """The whole file, as far as a person could tell a change in it."""
    bpy.context.view_layer.update()
    kinds = ("objects", "meshes", "materials", "scenes", "collections", "images")
    objects = [
        (
            obj.name,
            obj.parent and obj.parent.name,
            [row[:] for row in obj.matrix_basis],
            (obj.hide_viewport, obj.hide_render, obj.hide_get(), obj.visible_get() and obj.select_get()),
            (obj.mode, bool(obj.library) or obj.users),
            {key: str(value) for key, value in obj.items() if isinstance(value, str | int | float)},
            obj.type == "MESH" and (obj.data.name, len(obj.data.vertices), obj.data.materials.keys()),
        )
        for obj in bpy.data.objects
    ]
    active = bpy.context.view_layer.objects.active
    return [*(getattr(bpy.data, kind).keys() for kind in kinds), *objects, active and active.name]


def export(path):
    """Presses Export, which must change nothing."""
    before = everything()
    press("export_house", filepath=str(path))
    changes = [pair for pair in zip_longest(before, everything()) if pair[0] != pair[1]]
    assert not changes, f"exporting changed the scene: {changes[0]}"


def step_number():
    return bpy.context.scene["step"]
