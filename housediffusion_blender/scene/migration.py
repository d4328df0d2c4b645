"""Houses that version 0.1 saved have no roster, and their records lack what edits are now told by."""

import re
import zlib
from typing import Any

import numpy as np
from mathutils import Matrix

from ..plan.errors import HouseError
from ..plan.reading import read_plan
from .copies import stands_alike
from .design import Blueprint, blueprints_of, design_of, plan_of, units_per_metre
from .meshes import checksum, column, face_values, stamp_faces
from .records import Record, all_roots, record_of
from .roster import Roster, members, parts_in
from .tree import Object, flat, hang, local_matrix, same_place, unflat

# A part of one of these kinds that a house lacks was deleted. One of any other kind had not been invented.
_MESHES_OF_0_1 = re.compile(r"_(floor|walls|ceiling|volume|steps|railings|facade|slab|roof|frame|glass|leaf)(_\d+)?$")
_RESHAPED = -1  # a checksum that no mesh has


def migrate(root: Object) -> None:
    """Gives a house of version 0.1 its roster. Nothing that can be seen changes."""
    settings = root.housediffusion_house
    if settings.parts or not settings.plan:
        return
    roster = Roster(root)
    roster.present = parts_in(root) or _parts_left_in_first_house(root)
    if not roster.present:
        return
    try:
        blueprints = {each.name: each for each in blueprints_of(root, design_of(root, read_plan(plan_of(root) or {})))}
    except HouseError:  # its edits will be set aside once it can be built
        blueprints = {}
    names = {obj: name for name, obj in roster.present.items()}
    for name, obj in roster.present.items():
        record = record_of(obj)
        if record and not record.form:
            _update_record(obj, record, blueprints.get(name), names.get(obj.parent, ""))
    for name in roster.present.keys() & blueprints.keys():
        if roster.present[name].get("marker") == "room":
            _move_origin(roster.present[name], blueprints[name].matrix)
    roster.deleted = {name for name in blueprints.keys() - roster.present.keys() if _MESHES_OF_0_1.search(name)}
    roster.save()
    settings.built_scale = settings.scale
    settings.built_units = units_per_metre(root)


def _update_record(obj: Object, record: Record, blueprint: Blueprint | None, parent: str) -> None:
    if obj.name.removesuffix("-col") == record.part:  # in a .blend that was exported
        record.given_name = obj.name
    record.parent = (blueprint.part.parent or "") if blueprint else parent
    if blueprint:
        record.form, record.bounds = blueprint.form, blueprint.bounds
    if record.source:
        record.source_modifiers = len(obj.modifiers)
    elif obj.type == "MESH" and record.fingerprint:
        mesh = obj.data
        is_as_built = _fingerprint_when_flat(mesh) == record.fingerprint
        record.checksum = checksum(mesh) if is_as_built else _RESHAPED
        record.edges = len(mesh.edges)
        if not (mesh.library or mesh.is_editmode):
            stamp_faces(mesh, record.part, face_values(mesh, "material_index", np.int32))
    elif obj.type == "MESH":
        record.is_collider = True
    record.fingerprint = ""
    record.save(obj)


def _move_origin(marker: Object, place: Matrix) -> None:
    """A room's meshes lie about its marker. Where that is now built elsewhere, they take it as their new origin."""
    record = record_of(marker)
    if not (record and record.placement) or same_place(record.placement, flat(place)):
        return
    step = unflat(record.placement).inverted_safe() @ place
    marker.matrix_basis @= step
    record.placement = flat(place)
    record.save(marker)
    left_behind = []
    for child in marker.children:
        record = record_of(child)
        if record and child.type == "MESH" and child.data.users == 1:
            child.data.transform(step.inverted(), shape_keys=True)
            hang(child, marker, step.inverted() @ local_matrix(child) @ step)
            record.checksum = _RESHAPED if record.checksum == _RESHAPED else checksum(child.data)
            record.save(child)
            left_behind += child.children
        else:
            left_behind.append(child)
    for obj in left_behind:
        obj.matrix_parent_inverse = step.inverted() @ obj.matrix_parent_inverse


def _fingerprint_when_flat(mesh: Any) -> str:
    """What version 0.1 would have made of this mesh, had it not been smoothed."""
    names = {name for name in mesh.attributes.keys() if not name.startswith(".")}  # noqa: SIM118
    layers = sorted(names - {"sharp_edge"} | {"sharp_face", "material_index"})
    crc = zlib.crc32(repr((layers, len(mesh.edges), len(mesh.materials), bool(mesh.shape_keys))).encode())
    for values in (
        column(mesh.vertices, "co", np.float32, 3),
        column(mesh.loops, "vertex_index", np.int32),
        column(mesh.polygons, "material_index", np.int32),
        np.zeros(len(mesh.polygons), bool),
        *(column(layer.uv, "vector", np.float32, 2) for layer in mesh.uv_layers),
    ):
        crc = zlib.crc32(values.data, crc)
    return f"{crc:08x}"


def _parts_left_in_first_house(root: Object) -> dict[str, Object]:
    """For a duplicated root: the duplicates that stand to it as their originals do to theirs, and the other parts."""
    for first in all_roots():
        if first == root or first.housediffusion_house.plan != root.housediffusion_house.plan:
            continue
        originals, duplicates = parts_in(first), {}
        for obj in members(first):
            record = record_of(obj)
            original = record and originals.get(record.part)
            if record and original and original != obj and stands_alike(obj, root, original, first):
                duplicates[record.part] = obj
        if duplicates:
            return originals | duplicates
    return {}
