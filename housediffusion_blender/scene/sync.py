"""One rebuild: bringing a house's objects up to date with its parts, without undoing anything that the designer did."""

import json
from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Matrix

from ..catalog.styles import style_of
from ..house.parts import Model, Properties
from ..house.surfaces import role_of
from . import belongings, edits
from .built import Built, built_parts, common_smoothing, is_storey, plain
from .design import Blueprint, built_units, settings_of, units_per_metre
from .instances import SharedMeshes
from .lamps import write_lamp
from .leaving import retire
from .meshes import Arrays, checksum, move_vertices, stamp_faces, write_mesh
from .paint import FLAT, Palette, smooth
from .records import Record, record_of
from .roster import Roster, members
from .shelf import unshelve
from .tree import Object, flat, hang, local_matrix, remove, unflat
from .visibility import cut_away

_MARKER_DISPLAY = {"player_start": ("ARROWS", 0.6), "room": ("PLAIN_AXES", 0.2)}
_USUAL_DISPLAY = ("PLAIN_AXES", 0.05)


class Sync:
    """Each blueprint claims its part's object from `waiting`. What is still waiting at the end leaves the scene."""

    def __init__(self, root: Object, blueprints: list[Blueprint]) -> None:
        self.root = root
        self.settings = root.housediffusion_house
        self.look = self.settings.look
        self.style = style_of(settings_of(root))
        self.blueprints = {blueprint.name: blueprint for blueprint in blueprints}
        self.units_per_metre = units_per_metre(root)
        self.collections = root.users_collection
        self.palette = Palette(root)
        self.roster = Roster(root)
        self.waiting = built_parts(self.roster)
        _examine_instances_once(self.waiting.values())
        self.shared = SharedMeshes()
        self.smoothing = common_smoothing(self.waiting.values())  # of new parts
        self.placed: dict[str, Built] = {}

    def run(self, plan_changed: bool) -> None:
        """With another plan, the designer's objects stay where they stand while the rooms move under them."""
        root, parts = self.root, set(self.roster.present.values()) - {None}
        own = [obj for obj in members(root, tuple(parts)) if obj not in parts]
        standing = [obj for obj in own if plan_changed and obj.parent in parts]
        frames = {obj: belongings.frame_of(obj, root) for obj in standing if not belongings.follows_plan(obj.parent)}
        cutters = self._cutters_to_slide(parts)

        self._set_aside_misfits(has_own_objects=bool(own))
        returning = self._returning_edits()
        absent = self.roster.deleted | self._joined_parts(returning)
        for name, blueprint in self.blueprints.items():
            if name not in absent:
                self._place(blueprint)
        self.roster.present = {name: part.obj for name, part in self.placed.items()}
        self._put_back(returning)
        self._retire_waiting()
        self.roster.save()

        for obj, frame in frames.items():
            if obj.parent:  # or it was set aside with the part that it was cut from
                belongings.keep_frame(obj, frame, root)
        belongings.take_back(own, self.roster.present, root)
        for cutter, centre in cutters.items():
            belongings.slide(cutter, centre, root)
        cut_away(root, list(self.placed.values()))
        self.settings.built_scale = self.settings.scale
        self.settings.built_units = self.units_per_metre

    def _retire_waiting(self) -> None:
        """With the shared meshes and the lamps that only they had."""
        lamps = [part.obj.data for part in self.waiting.values() if part.obj.type == "LIGHT"]
        for part in self.waiting.values():
            if (part.record.model or part.record.source) and part.obj.type == "MESH" and part.obj.data.users > 1:
                self.shared.release(part.obj.data)
        retire(self.waiting, self.roster)
        self.shared.remove_unused()
        if unused := [lamp for lamp in lamps if not lamp.users]:
            bpy.data.batch_remove(unused)

    def _cutters_to_slide(self, parts: set[Object]) -> dict[Object, Any]:
        """Where each Boolean cutter must go to keep its place on the plan, if the plan's scale has changed."""
        before = (self.settings.built_scale or self.settings.scale) * built_units(self.root)
        ratio = self.settings.scale * self.units_per_metre / before
        if ratio == 1:
            return {}
        cutters = belongings.cutters_of([*parts, *self.roster.shelved.values()]) - parts
        return {obj: belongings.centre_of(obj, self.root) * ratio for obj in cutters if not obj.library}

    def _fits(self, forms: dict[str, str]) -> bool:
        return all(name in self.blueprints and self.blueprints[name].form == form for name, form in forms.items())

    def _set_aside_misfits(self, has_own_objects: bool) -> None:
        needs = edits.needed_forms(self.waiting)
        misfits = [self.waiting[name] for name, forms in needs.items() if not self._fits(forms)]
        for part in [part for part in misfits if part.edited]:
            pieces = edits.pieces_of(part, self.root) if has_own_objects and part.reshaped else []
            edits.set_aside(part, needs[part.record.part], self.roster, pieces)

    def _returning_edits(self) -> dict[str, int]:
        """By part, the number of the latest edit that fits again, unless the part has been edited since."""
        returning: dict[str, int] = {}
        taken = self.roster.deleted | self._joined_parts({})
        for index, entry in reversed(list(enumerate(self.settings.set_aside))):
            details = edits.Details.of(entry)
            names = {entry.name, *details.joined}
            if details.superseded or names & taken or not self._fits(details.forms):
                continue
            if not any(self.waiting[name].edited for name in names & self.waiting.keys()):
                returning[entry.name] = index
                taken |= names
        return returning

    def _joined_parts(self, returning: dict[str, int]) -> set[str]:
        """Those whose faces are in another part's edited mesh."""
        joined = {name for part in self.waiting.values() for name in part.record.joined}
        return joined.union(*(edits.Details.of(self.settings.set_aside[index]).joined for index in returning.values()))

    def _put_back(self, returning: dict[str, int]) -> None:
        for name in [name for name in self.placed if name in returning]:  # parents first
            entry = self.settings.set_aside[returning[name]]
            edits.put_back(entry, self.placed[name], self.root, self.palette)
        edits.discard(self.root, list(returning.values()))

    def _place(self, blueprint: Blueprint) -> None:
        part = self._object_for(blueprint)
        record = part.record
        if not part.moved or (is_storey(part.obj) and not part.reparented):
            self._hang(part, blueprint)
        if blueprint.source:
            self._share_mesh(part, blueprint.source)
        elif blueprint.part.asset:
            self._show_asset(part, blueprint.part.asset)
        elif blueprint.arrays:
            self._write(part, blueprint.arrays, blueprint.part.model)
        elif blueprint.part.light:
            write_lamp(part.obj, record, blueprint.part.light, self.units_per_metre)
        record.form, record.bounds = blueprint.form, blueprint.bounds
        record.storey, record.overhead = blueprint.part.storey, blueprint.part.overhead
        if blueprint.part.properties:
            _write_properties(part.obj, record, blueprint.part.properties)
        record.save(part.obj)
        self.placed[blueprint.name] = part

    def _object_for(self, blueprint: Blueprint) -> Built:
        part = self.waiting.pop(blueprint.name, None)
        if not part and (obj := self.roster.shelved.pop(blueprint.name, None)):
            unshelve(obj, self.root)
            part = Built(obj, record_of(obj) or Record(blueprint.name, obj.name), None)
            part.record.placement = []
        if part and blueprint.source and part.record.source != blueprint.source.name and not part.is_dressed():
            for child in part.obj.children:
                belongings.let_go(child, blueprint.name, self.root)
            remove([part.obj])
            part = None
        return part or self._create(blueprint)

    def _create(self, blueprint: Blueprint) -> Built:
        title, source = f"{self.root.name}.{blueprint.name}", blueprint.source
        obj: Object
        if source:
            obj = source.copy()
            obj.name = title
            obj.hide_viewport = obj.hide_render = False
        elif blueprint.part.asset:
            obj = bpy.data.objects.new(title, self.shared.asset(blueprint.part.asset))
        elif blueprint.part.model and blueprint.arrays:
            materials = self.palette.materials(blueprint.name, self._roles(blueprint.arrays))
            mesh = self.shared.mesh(blueprint.part.model.name, blueprint.arrays, materials, self.smoothing)
            obj = bpy.data.objects.new(title, mesh)
        elif blueprint.part.light:
            obj = bpy.data.objects.new(title, bpy.data.lights.new(title, "POINT"))
        elif blueprint.part.shape:
            obj = bpy.data.objects.new(title, bpy.data.meshes.new(title))
        else:
            obj = bpy.data.objects.new(title, None)
            marker = str(blueprint.part.properties.get("marker"))
            obj.empty_display_type, size = _MARKER_DISPLAY.get(marker, _USUAL_DISPLAY)
            obj.empty_display_size = size * self.units_per_metre
            obj.hide_viewport = marker == "storey"  # or a dashed line would run from it to every room and door
        for collection in self.collections:
            collection.objects.link(obj)
        return Built(obj, Record(blueprint.name, obj.name, source_modifiers=len(obj.modifiers)), None)

    def _hang(self, part: Built, blueprint: Blueprint) -> None:
        """From its parent, or from what is left above a parent that was deleted."""
        obj, record = part.obj, part.record
        parent, matrix = blueprint.part.parent, blueprint.matrix
        while parent and parent not in self.placed:
            matrix = self.blueprints[parent].matrix @ matrix
            parent = self.blueprints[parent].part.parent
        parent_object = self.placed[parent].obj if parent else self.root
        placement = flat(matrix)
        if placement != record.placement or obj.parent != parent_object:
            offset = local_matrix(obj) @ unflat(record.placement).inverted_safe() if part.moved else Matrix()
            hang(obj, parent_object, offset @ matrix)
        record.parent, record.placement = parent or "", placement

    def _share_mesh(self, part: Built, source: Object) -> None:
        obj, record = part.obj, part.record
        if obj.data != source.data and not part.reshaped:
            unwanted, obj.data = obj.data, source.data
            if not unwanted.users:
                bpy.data.meshes.remove(unwanted)
        record.source, record.checksum = source.name, checksum(source.data)

    def _show_asset(self, part: Built, name: str) -> None:
        obj, record, mesh = part.obj, part.record, self.shared.asset(name)
        if obj.type != "MESH" or record.source == name or part.reshaped:
            return
        if obj.data != mesh:
            self.shared.release(obj.data)
            obj.data = mesh
        record.source, record.checksum, record.edges = name, checksum(mesh), len(mesh.edges)
        record.roles, record.model = [], ""

    def _roles(self, arrays: Arrays) -> list[str]:
        return [role_of(self.look, surface, self.style) for surface in arrays.buffers.surfaces]

    def _write(self, part: Built, arrays: Arrays, model: Model | None) -> None:
        obj, record = part.obj, part.record
        roles = self._roles(arrays)
        is_current = (arrays.checksum, roles) == (record.checksum, record.roles)
        if obj.type != "MESH" or (is_current and record.model == (model.name if model else "")):
            return
        reshaped = part.reshaped
        if reshaped and (roles == record.roles or len(roles) != len(record.roles)):
            return
        if record.roles:
            self.palette.note_choices(obj, record, part.paint)
        if model and not reshaped:
            self._show_model(part, model, arrays, roles)
            return
        if obj.data.users > 1 or obj.data.library:  # the designer's linked duplicate keeps the old mesh
            obj.data = obj.data.copy()
        if reshaped:
            edits.repaint(obj, part.paint.slots, self.palette.materials(record.part, roles))
        else:
            self._write_as_built(part, arrays, roles)
        record.roles = roles

    def _show_model(self, part: Built, model: Model, arrays: Arrays, roles: list[str]) -> None:
        obj, record = part.obj, part.record
        is_new = not record.roles
        materials = self.palette.materials(record.part, roles) + ([] if is_new else part.spare_materials())
        smoothing = self.smoothing if is_new else part.paint.smoothing or FLAT
        mesh = self.shared.mesh(model.name, arrays, materials, smoothing)
        if obj.data != mesh:
            self.shared.release(obj.data)
            obj.data = mesh
        record.checksum, record.faces, record.edges = arrays.checksum, arrays.faces, len(mesh.edges)
        record.roles, record.model, record.source = roles, model.name, ""

    def _write_as_built(self, part: Built, arrays: Arrays, roles: list[str]) -> None:
        obj, record, mesh = part.obj, part.record, part.obj.data
        is_new = not record.roles
        smoothing = self.smoothing if is_new else part.paint.smoothing
        is_its_own = record.checksum is not None and not record.model
        has_the_faces = is_its_own and record.faces == arrays.faces and part.paint.is_in_order
        if not (has_the_faces and roles == record.roles and all(mesh.materials)):
            _fill_slots(obj, self.palette.materials(record.part, roles) + ([] if is_new else part.spare_materials()))
        if has_the_faces:
            move_vertices(mesh, arrays)
        else:
            write_mesh(mesh, arrays)
            stamp_faces(mesh, record.part, arrays.buffers.face_surfaces)
        if smoothing:
            smooth(mesh, smoothing)
        record.checksum, record.faces, record.edges = arrays.checksum, arrays.faces, len(mesh.edges)
        record.model = ""


def _examine_instances_once(parts: Iterable[Built]) -> None:
    """What has happened to a shared mesh has happened to all the parts that have it."""
    firsts: dict[tuple[object, ...], Built] = {}
    for part in parts:
        if part.record.model and part.obj.type == "MESH":
            first = firsts.setdefault((part.obj.data, part.record.model, part.record.checksum), part)
            if first is not part:
                part.paint, part.reshaped = first.paint, first.reshaped


def _fill_slots(obj: Object, materials: list[Any]) -> None:
    if [slot.material for slot in obj.material_slots] != materials:
        obj.data.materials.clear()
        for material in materials:
            obj.data.materials.append(material)


def _write_properties(obj: Object, record: Record, properties: Properties) -> None:
    """Writes the values that have changed since the last build, but not over one that the designer typed."""
    text = json.dumps(properties, ensure_ascii=False).encode(errors="replace").decode()
    if text != record.properties:
        before = json.loads(record.properties)
        for key, value in json.loads(text).items():
            if key not in before or plain(obj.get(key)) == before[key] != value:
                obj[key] = value
        record.properties = text
