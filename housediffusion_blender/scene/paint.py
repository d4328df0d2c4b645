"""A part's materials and smoothing, which carry over to any shape unless they were set face by face."""

import math
import zlib
from dataclasses import dataclass
from typing import Any

import bmesh
import numpy as np

from ..house.surfaces import purpose_of
from .materials import REPLACEMENT, Library
from .meshes import face_values, part_stamp, read_stamps, stamp_of
from .records import PREFIX, Record
from .tree import Object

CHOSEN_MATERIALS = f"{PREFIX}_materials"  # on a root: by part and role, what the designer put in a material's place
REPLACEMENTS = f"{PREFIX}_replacements"  # and by role alone
FLAT, SMOOTH = 0.0, math.pi  # edges that bend by less than such an angle are smooth
USUAL_ANGLE = math.radians(30)  # that of Shade Smooth by Angle


@dataclass(frozen=True)
class Paint:
    """How a mesh is painted now."""

    slots: dict[int, int]  # the material slot of each surface that still has faces
    mixed: bool  # whether some surface has several materials
    smoothing: float | None  # None if it was set face by face, or edge by edge

    @property
    def is_in_order(self) -> bool:
        """Whether each surface has the slot of its own number, as it was built."""
        return all(surface == slot for surface, slot in self.slots.items())

    @property
    def by_hand(self) -> bool:
        """Whether it was done face by face, so that it would not carry over to other faces."""
        return self.mixed or self.smoothing is None


def read_paint(mesh: Any, part: str) -> Paint:
    """Faces that the designer added, or joined in from another part, belong to no surface."""
    stamp = stamp_of(part)
    faces = set(zip(read_stamps(mesh), face_values(mesh, "material_index", np.int32).tolist(), strict=True))
    pairs = {(face_stamp - stamp, slot) for face_stamp, slot in faces if part_stamp(face_stamp) == stamp}
    slots = {surface: surface if (surface, surface) in pairs else slot for surface, slot in sorted(pairs)}
    return Paint(slots, mixed=len(pairs) > len(slots), smoothing=_smoothing(mesh))


def _smoothing(mesh: Any) -> float | None:
    flat_faces = face_values(mesh, "sharp_face", bool).tolist()
    angle = _parting_angle(mesh) if "sharp_edge" in mesh.attributes else SMOOTH
    if angle is None or not any(flat_faces):
        return angle
    return FLAT if all(flat_faces) else None


def _parting_angle(mesh: Any) -> float | None:
    """An angle that parts the smooth edges from the sharp ones, if there is one."""
    solid = bmesh.new()
    solid.from_mesh(mesh)
    bends = [(edge.smooth, edge.calc_face_angle()) for edge in solid.edges if edge.is_contiguous]
    solid.free()
    gentlest_sharp = min((bend for smooth, bend in bends if not smooth), default=None)
    steepest_smooth = max((bend for smooth, bend in bends if smooth), default=0.0)
    if gentlest_sharp is None:
        return USUAL_ANGLE if steepest_smooth < USUAL_ANGLE else SMOOTH
    if steepest_smooth < USUAL_ANGLE < gentlest_sharp:
        return USUAL_ANGLE
    return (steepest_smooth + gentlest_sharp) / 2 if steepest_smooth + math.radians(0.1) < gentlest_sharp else None


def smooth(mesh: Any, angle: float) -> None:
    """Shades a whole mesh."""
    if sharp_edges := mesh.attributes.get("sharp_edge"):
        mesh.attributes.remove(sharp_edges)
    if angle == FLAT:
        mesh.shade_flat()
        return
    mesh.shade_smooth()
    if angle < SMOOTH:
        mesh.set_sharp_from_angle(angle=angle)


def replacement_key(role: str) -> str:
    """A property's name holds only 63 bytes."""
    return f"{zlib.crc32(role.encode()):08x}"


class Palette:
    """One house's materials: the shared ones, and those that the designer chose. A choice holds for one look."""

    def __init__(self, root: Object) -> None:
        self._root = root
        self._library = Library()
        self._replacements = dict(root.get(REPLACEMENTS, {}))

    def materials(self, part: str, roles: list[str]) -> list[Any]:
        """One for each of a part's roles."""
        chosen = self._chosen(part)
        return [chosen.get(purpose_of(role)) or self.usual(role) for role in roles]

    def usual(self, role: str) -> Any:
        """The shared material, or the one that replaces it in this house or in all."""
        shared = self._library[role]
        own = self._replacements and self._replacements.get(replacement_key(role))
        return own or shared.get(REPLACEMENT) or shared

    def note_choices(self, obj: Object, record: Record, paint: Paint) -> None:
        """Reads which materials a part's surfaces have now, before its mesh is replaced."""
        before = self._chosen(record.part)
        chosen = dict(before)
        materials = {number: slot.material for number, slot in enumerate(obj.material_slots)}
        for surface, role in enumerate(record.roles):
            if surface in paint.slots:
                chosen.pop(purpose_of(role), None)
                material = materials.get(paint.slots[surface])
                if material and material != self.usual(role):
                    chosen[purpose_of(role)] = material
        if chosen != before:
            if CHOSEN_MATERIALS not in self._root:
                self._root[CHOSEN_MATERIALS] = {}
            self._root[CHOSEN_MATERIALS][record.part] = chosen

    def _chosen(self, part: str) -> dict[str, Any]:
        return dict(self._root.get(CHOSEN_MATERIALS, {}).get(part, {}))
