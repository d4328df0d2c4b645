"""A house that is like another, on a plan of its own."""

from collections import defaultdict
from typing import Any

from ..plan.reading import Json
from . import edits
from .built import Built, built_parts
from .copies import copy_house, name_after, remove_house
from .records import PREFIX
from .roots import show_plan
from .roster import Roster, parts_in
from .tree import Object
from .watch import settle, unwatched

_SETTINGS = f"{PREFIX}_house"


def new_sibling(root: Object, plan: Json) -> Object:
    """It has the house's settings, materials, modifiers and deletions, but nothing that was made for its plan."""
    with unwatched():
        settle(root)
        sibling = copy_house(root, root.users_collection, with_belongings=False)[root]
        try:
            _forget_the_plan(sibling)
            show_plan(sibling, plan)
        except Exception:
            remove_house(sibling)
            raise
    _paint_new_parts(built_parts(Roster(root)), built_parts(Roster(sibling)))
    return sibling


def _forget_the_plan(root: Object) -> None:
    for name in root.bl_rna.properties.keys():  # noqa: SIM118
        if name.startswith(PREFIX) and name != _SETTINGS:  # the diagram and the variants
            root.property_unset(name)
    edits.discard(root, list(range(len(root.housediffusion_house.set_aside))))
    roster = Roster(root)
    for part in built_parts(roster).values():
        if part.edited:
            edits.reset(part, root)
    for obj in (*roster.present.values(), *roster.shelved.values()):
        for modifier in [modifier for modifier in obj.modifiers if modifier.type == "BOOLEAN"]:
            obj.modifiers.remove(modifier)
    for obj in parts_in(root).values():
        name_after(root, obj)


def _paint_new_parts(originals: dict[str, Built], parts: dict[str, Built]) -> None:
    """A part that the first house lacks, such as one more window, is painted as all of its kind there are."""
    materials: dict[str, set[Any]] = defaultdict(set)
    for part in originals.values():
        if part.record.roles and part.obj.type == "MESH":
            for role, slot in zip(part.record.roles, part.obj.material_slots, strict=False):
                materials[role].add(slot.material)
    for part in (parts[name] for name in parts.keys() - originals.keys() if parts[name].record.roles):
        for role, slot in zip(part.record.roles, part.obj.material_slots, strict=False):
            if len(materials[role]) == 1:
                (slot.material,) = materials[role]
