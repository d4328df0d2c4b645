"""Putting the designer's material in the place of a shared one, in one house or in all."""

from typing import Any

import bpy

from .materials import REPLACEMENT, Library
from .paint import REPLACEMENTS, Palette, replacement_key
from .records import all_roots, record_of
from .roots import make_ready
from .roster import Roster
from .tree import Object
from .watch import unwatched, why_read_only


def replace_material(root: Object, role: str, material: Any | None, everywhere: bool) -> None:
    """It holds for parts and houses that are built later too. None brings the shared material back."""
    houses = [house for house in all_roots() if not why_read_only(house)] if everywhere else [root]
    with unwatched():
        make_ready(root)
        before = {house: Palette(house).usual(role) for house in houses}
        own = dict(root.get(REPLACEMENTS, {}))
        own.pop(replacement_key(role), None)
        if everywhere:
            shared = Library()[role]
            shared.pop(REPLACEMENT, None)
            if material and material != shared:
                shared[REPLACEMENT] = material
        elif material:
            own[replacement_key(role)] = material
        root[REPLACEMENTS] = own
        copies: dict[tuple[Any, Any], Any] = {}
        for house in houses:
            _repaint(house, role, before[house], Palette(house).usual(role), copies)
        bpy.data.batch_remove({mesh for mesh, _ in copies if not mesh.users})


def _repaint(root: Object, role: str, before: Any, after: Any, copies: dict[tuple[Any, Any], Any]) -> None:
    """What was chosen for a single part stays. A mesh that other houses may share is copied first."""
    roster = Roster(root)
    for obj in (*roster.present.values(), *roster.shelved.values()):
        if not (obj and obj.type == "MESH" and before != after and (record := record_of(obj))):
            continue
        slots = zip(record.roles, obj.material_slots, strict=False)
        numbers = [number for number, (own, slot) in enumerate(slots) if own == role and slot.material == before]
        if not numbers:
            continue
        if (obj.data, after) in copies or obj.data.users > 1 or obj.data.library:
            if (obj.data, after) not in copies:
                copies[obj.data, after] = obj.data.copy()
            obj.data = copies[obj.data, after]
        for number in numbers:
            obj.material_slots[number].material = after
