"""A house's root: the empty that holds its plan and settings, and from which it is built."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..plan.errors import HouseError
from ..plan.model import Plan
from ..plan.reading import Json, read_plan
from .design import blueprints_of, design_of, plan_of, prepare, room_key, settings_of, units_per_metre
from .records import ROOT, is_root, root_above
from .roster import parts_in
from .sync import Sync
from .tree import Object
from .watch import settle, unwatched, why_read_only

# With what this module takes from its neighbours, all that the editor needs of a house.
__all__ = [
    "active_root",
    "add_root",
    "make_ready",
    "new_root",
    "plan_of",
    "prepare",
    "rebuild",
    "room_key",
    "set_active_root",
    "settings_of",
    "show_plan",
    "units_per_metre",
    "why_read_only",
]


def add_root(collection: Any, name: str) -> Object:
    """A house with no plan yet."""
    root: Object = bpy.data.objects.new(name, None)
    root[ROOT] = True
    collection.objects.link(root)
    root.empty_display_type = "ARROWS"
    root.empty_display_size = units_per_metre(root)
    return root


def new_root(context: Any, name: str) -> Object:
    """A house with no plan yet, in the active collection, which becomes the active house."""
    root = add_root(context.collection or context.scene.collection, name)
    set_active_root(context, root)
    return root


def active_root(context: Any) -> Object | None:
    """The house of the active object, else the one last worked on in this scene."""
    active = context.view_layer.objects.active
    if root := root_above(active) or linked_house_in(active):
        return root
    last = context.scene.objects.get(context.scene.housediffusion_last_root)
    return last if is_root(last) else next(filter(is_root, context.scene.objects), None)


def linked_house_in(obj: Object | None) -> Object | None:
    """The house that an object shows, if it is an instance of a linked collection."""
    collection = obj and obj.instance_collection
    return next(filter(is_root, collection.all_objects), None) if collection and collection.library else None


def set_active_root(context: Any, root: Object | None) -> None:
    context.scene.housediffusion_last_root = root.name if root else ""
    if root and active_root(context) != root and root.name in context.view_layer.objects:
        context.view_layer.objects.active = root


def show_plan(root: Object, plan: Json) -> None:
    """Stores a plan on a root and builds it. A plan that cannot be built raises HouseError and changes nothing."""
    settings, read, text = root.housediffusion_house, read_plan(plan), json.dumps(plan)
    _build(root, read, plan_changed=text != settings.plan)
    settings.plan = text
    known = {entry.name for entry in settings.rooms}
    for key in (room_key(room.id) for room in read.rooms):
        if key not in known:
            settings.rooms.add().name = key


def rebuild(root: Object) -> None:
    """Builds the stored plan with the present settings."""
    if plan := plan_of(root):
        _build(root, read_plan(plan), plan_changed=False)


def make_ready(root: Object) -> None:
    """Comes before any change to a house's parts. Raises HouseError if it cannot be changed."""
    if reason := why_read_only(root):
        raise HouseError(f"{reason}.")
    if not root.users_collection:
        raise HouseError(f"The house '{root.name}' has been deleted from the scene.")
    # A mesh holds its edits only once Edit Mode or Sculpt Mode is left.
    if bpy.context.mode != "OBJECT" and any(obj.mode != "OBJECT" for obj in parts_in(root).values()):
        bpy.ops.object.mode_set(mode="OBJECT")
    settle(root)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A large house is so many small objects that Python would search them for cycles several times as it is built."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def _build(root: Object, plan: Plan, plan_changed: bool) -> None:
    design = design_of(root, plan)
    blueprints = blueprints_of(root, design)
    with unwatched():
        make_ready(root)
        Sync(root, blueprints).run(plan_changed)
    root.housediffusion_house.problem = " ".join(part.problem for part in design.parts if part.problem)
