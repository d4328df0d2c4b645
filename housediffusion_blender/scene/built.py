"""What the designer has done to a part, told by comparing its object with its record."""

import json
from collections.abc import Iterable
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

import bpy

from .lamps import lamp_was_set
from .meshes import checksum, has_extra_layers
from .paint import FLAT, USUAL_ANGLE, Paint, read_paint
from .records import Record, own_properties, record_of, was_renamed
from .roster import Roster
from .tree import Object, flat, local_matrix, same_place

# Of an object's plain settings, those that the builder sets, or that say nothing about the object.
_NOT_DRESSING = (
    *("name", "hide_viewport", "hide_render", "empty_display"),
    *("matrix_", "location", "rotation_", "scale", "dimensions"),
    *("active_", "tag", "use_extra_user", "use_mesh_mirror", "use_dynamic_topology"),
)


class Built:
    """A part's object, and what has happened to it. Each answer is worked out once, when it is first asked for."""

    def __init__(self, obj: Object, record: Record, built_parent: Object | None) -> None:
        self.obj = obj
        self.record = record
        self.built_parent = built_parent

    @cached_property
    def paint(self) -> Paint:
        return read_paint(self.obj.data, self.record.stamp)

    @property
    def reparented(self) -> bool:
        return self.obj.parent != self.built_parent

    @cached_property
    def moved(self) -> bool:
        """An animated part is not: its place is the animation's."""
        if not self.record.placement or self.obj.animation_data:
            return False
        return self.reparented or not same_place(flat(local_matrix(self.obj)), self.record.placement)

    @cached_property
    def reshaped(self) -> bool:
        """Whether its mesh has work in it that would not carry over to another shape."""
        obj, record = self.obj, self.record
        if record.checksum is None:
            return False
        if obj.type != "MESH":
            return True
        mesh = obj.data
        if record.source:  # a mesh that is shared is the kit's
            return mesh.users == 1 and checksum(mesh) != record.checksum
        if len(obj.vertex_groups) or len(mesh.edges) != record.edges or has_extra_layers(mesh):
            return True
        return checksum(mesh) != record.checksum or self.paint.by_hand

    @property
    def edited(self) -> bool:
        """Whether it has an edit that fits only its present form."""
        return self.moved or self.reshaped

    def spare_materials(self) -> list[Any]:
        """Those in slots that the designer added, and no surface has."""
        slots = list(enumerate(self.obj.material_slots))[len(self.record.roles) :]
        return [slot.material for number, slot in slots if slot.material and number not in self.paint.slots.values()]

    def is_dressed(self) -> bool:
        """Whether the designer has given the object something that would be lost with it."""
        obj, record = self.obj, self.record
        if was_renamed(obj, record) or len(obj.modifiers) > record.source_modifiers or obj.hide_get():
            return True
        if record.source:  # the rest may have come from the kit
            return False
        if obj.constraints or obj.animation_data or obj.rigid_body or self._has_own_properties():
            return True
        if (obj.hide_viewport or obj.hide_render) and not record.hidden and not is_storey(obj):
            return True
        if obj.type == "MESH" and (self.paint.smoothing != FLAT or self.spare_materials() or obj.data.keys()):
            return True
        if obj.type == "LIGHT":
            return lamp_was_set(obj, record)
        return _settings(obj) != _usual_settings(obj.type == "MESH")

    def _has_own_properties(self) -> bool:
        written = json.loads(self.record.properties)
        return any(plain(self.obj[key]) != written.get(key) for key in own_properties(self.obj))


def built_parts(roster: Roster) -> dict[str, Built]:
    """The parts that are present, by name."""
    parents = {"": roster.root} | roster.present
    found = {}
    for name, obj in roster.present.items():
        if obj:
            record = record_of(obj) or Record(name, obj.name)
            found[name] = Built(obj, record, parents.get(record.parent))
    return found


def common_smoothing(parts: Iterable[Built]) -> float:
    """How new parts are shaded: smooth, if the designer has smoothed all that they could see."""
    gentlest = None
    for part in parts:
        if part.record.roles and part.obj.type == "MESH" and not part.record.hidden:
            smoothing = part.paint.smoothing
            if smoothing == FLAT:
                return FLAT
            if smoothing is None or part.obj.modifiers:  # such as Smooth by Angle, which a new part lacks
                smoothing = USUAL_ANGLE
            gentlest = min(gentlest or smoothing, smoothing)
    return gentlest or FLAT


def is_storey(obj: Object) -> bool:
    """Whether it is a storey's marker."""
    return obj.get("marker") == "storey"


def plain(value: Any) -> Any:
    """A custom property's value, with a list for an array."""
    return value.to_list() if hasattr(value, "to_list") else value


@cache
def _setting_readers() -> tuple[Any, Any]:
    """For an object's single settings, and for its arrays."""
    settings: list[Any] = [
        setting
        for setting in bpy.types.Object.bl_rna.properties
        if not (setting.is_readonly or setting.is_runtime or setting.type in {"POINTER", "COLLECTION"})
        if not setting.identifier.startswith(_NOT_DRESSING)
    ]
    arrays = [setting.identifier for setting in settings if getattr(setting, "is_array", False)]
    singles = [setting.identifier for setting in settings if setting.identifier not in arrays]
    return attrgetter(*singles), attrgetter(*arrays)


def _settings(obj: Object) -> object:
    singles, arrays = _setting_readers()
    return singles(obj), [array[:] for array in arrays(obj)]


@cache
def _usual_settings(with_mesh: bool) -> object:
    mesh = bpy.data.meshes.new("blank") if with_mesh else None
    blank = bpy.data.objects.new("blank", mesh)
    settings = _settings(blank)
    bpy.data.batch_remove([blank, mesh] if mesh else [blank])
    return settings
