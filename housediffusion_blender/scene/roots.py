"""A house's root: the empty that holds its plan and settings, and from which it is built."""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import bpy

from ..catalog.settings import Settings
from ..house.assemble import Part, assemble, house_parts
from ..plan.errors import HouseError
from ..plan.model import Plan
from ..plan.reading import Json, read_plan
from .kit import Kit, read_kit
from .materials import Library, role_of
from .records import ROOT, is_root
from .sync import Sync
from .tree import Object

Design = tuple[Plan, Settings, frozenset[str]]  # all that a house's parts depend on
_prepared: list[tuple[Design, list[Part]]] = []  # the latest, until it is built


def add_root(collection: Any, name: str) -> Object:
    root: Object = bpy.data.objects.new(name, None)
    root[ROOT] = True
    collection.objects.link(root)
    root.empty_display_type, root.empty_display_size = "ARROWS", units_per_metre(root)
    return root


def new_root(context: Any, name: str) -> Object:
    root = add_root(context.collection or context.scene.collection, name)
    set_active_root(context, root)
    return root


def active_root(context: Any) -> Object | None:
    """The house of the active object, else the one last worked on in this scene."""
    obj = context.view_layer.objects.active
    while obj and not is_root(obj):
        obj = obj.parent
    if obj:
        return obj
    last = context.scene.objects.get(context.scene.housediffusion_last_root)
    return last if is_root(last) else next(filter(is_root, context.scene.objects), None)


def set_active_root(context: Any, root: Object | None) -> None:
    context.scene.housediffusion_last_root = root.name if root else ""
    if root and active_root(context) != root and root.name in context.view_layer.objects:
        context.view_layer.objects.active = root


def why_read_only(root: Object) -> str:
    """Why a house cannot be changed, in words for a greyed button; "" if it can be."""
    if root.library:
        return "This house is linked from another file. Change it there, or append it"
    if root.override_library:
        return "This house is a library override. Change it in its own file, or append it"
    return ""


def plan_of(root: Object) -> Json | None:
    text = is_root(root) and root.housediffusion_house.plan
    return json.loads(text) if text else None


def show_plan(root: Object, plan: Json) -> None:
    """Stores a plan on a root and builds it. A plan that cannot be built raises HouseError and changes nothing."""
    settings, read, text = root.housediffusion_house, read_plan(plan), json.dumps(plan)
    before = plan_of(root)
    _build(root, read, plan_changed=before is None or _walls(read_plan(before)) != _walls(read))
    settings.plan = text
    known = {entry.name for entry in settings.rooms}
    for key in (room_key(room.id) for room in read.rooms):
        if key not in known:
            settings.rooms.add().name = key


def rebuild(root: Object) -> None:
    if plan := plan_of(root):
        _build(root, read_plan(plan), plan_changed=False)


def room_key(room_id: str) -> str:
    """The name of a room's entry in the settings."""
    return json.dumps(room_id)


def style_of(root: Object) -> Settings:
    values = {field.name: getattr(root.housediffusion_house, field.name) for field in fields(Settings)}
    # Blender keeps single precision, in which 2.8 is 2.79999995.
    return Settings(**{name: round(v, 5) if isinstance(v, float) else v for name, v in values.items()})  # type: ignore[arg-type]


def units_per_metre(root: Object) -> float:
    scene: Any = next(iter(root.users_scene), bpy.context.scene)
    return float(f"{1 / scene.unit_settings.scale_length:.6g}")


def prepare(root: Object, plan: Json) -> Iterator[None]:
    """Work out a plan's meshes and materials in small steps, so that `show_plan` has only to swap them in."""
    design, parts = _design(root, read_plan(plan)), list[Part]()
    for parts in assemble(*design):  # noqa: B007
        yield
    surfaces = set()
    for part in parts:
        surfaces |= set(part.mesh.surfaces if part.shape else ())
        yield
    for surface in surfaces:
        Library()[role_of(design[1].look, surface)]
        yield
    _prepared[:] = [(design, parts)]


def parts_of(root: Object, plan: Plan) -> list[Part]:
    design = _design(root, plan)
    return _prepared.pop()[1] if _prepared and _prepared[0][0] == design else house_parts(*design)


def _design(root: Object, plan: Plan) -> Design:
    entries = {entry.name: entry for entry in root.housediffusion_house.rooms}
    rooms = []
    for room in plan.rooms:
        if entry := entries.get(room_key(room.id)):
            ceiling = round(entry.ceiling_height, 3) or room.ceiling_height
            room = replace(room, ceiling_height=ceiling, windows=room.windows and entry.windows)
        rooms.append(room)
    return Plan(rooms, plan.openings), style_of(root), frozenset(_kit_objects(root))


def _walls(plan: Plan) -> dict[str, object]:
    return {room.id: (room.storey, room.polygon) for room in plan.rooms}


def _kit_objects(root: Object) -> dict[str, Object]:
    settings = root.housediffusion_house
    return {kind: obj for kind, obj in (("door", settings.door_object), ("window", settings.window_object)) if obj}


def _build(root: Object, plan: Plan, plan_changed: bool) -> None:
    if not root.users_collection:
        raise HouseError(f"The house '{root.name}' has been deleted from the scene.")
    settings = root.housediffusion_house
    kits: dict[str, Kit] = {kind: read_kit(obj) for kind, obj in _kit_objects(root).items()}
    parts = parts_of(root, plan)
    Sync(root, settings.look, units_per_metre(root), kits).run(parts, plan_changed)
    settings.problem = " ".join(part.problem for part in parts if part.problem)
