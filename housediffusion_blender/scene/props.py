"""What the designer can ask of a house's furniture: another arrangement of a room, locks, and their own assets."""

import cmath
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..catalog.settings import LIMITS
from ..house.elements.props import prop_role
from ..house.furnishing import furniture_of
from ..house.model.house import lay_out_house
from ..house.naming import safe_name
from ..plan.errors import HouseError
from ..plan.reading import Json, read_plan
from .assets import load_assets
from .design import built_units, design_of, plan_of, room_key
from .prop_choices import StoredLock, locks_in, move_of, prop_names, store_locks
from .records import record_of
from .roots import make_ready, rebuild
from .roster import parts_in
from .tree import Object, lineage


def room_of(obj: Object | None) -> str | None:
    """The id of the room that an object belongs to."""
    return next((str(each.get("id")) for each in lineage(obj) if each.get("marker") == "room"), None)


def reroll_room(root: Object, room: str) -> None:
    """Arranges one room anew, around its locked props."""
    make_ready(root)
    entry = _entry_of(root, room)
    entry.prop_seed = (entry.prop_seed + 1) % int(LIMITS["prop_seed"][1])  # which rebuilds the house


def is_locked(root: Object, obj: Object) -> bool:
    record = record_of(obj)
    entry = record and root.housediffusion_house.rooms.get(room_key(str(obj.get("room"))))
    return bool(record and entry) and any(_holds(lock, obj) for lock in locks_in(entry))


def props_among(root: Object, objects: Iterable[Object]) -> list[Object]:
    """Those that are a house's props."""
    props = [obj for obj in objects if obj.get("marker") == "prop"]
    parts = set(parts_in(root).values()) if props else set()
    return [obj for obj in props if obj in parts]


def lock_props(root: Object, objects: Iterable[Object]) -> None:
    """Keeps props as they are, with any edits, whatever the seed and the density. Nothing moves."""
    make_ready(root)
    props = [obj for obj in props_among(root, objects) if not is_locked(root, obj)]
    design = design_of(root, read_plan(plan_of(root) or {}))
    house = lay_out_house(design.plan, design.settings, design.from_kit)
    by_part = {record.part: (obj, record) for obj in props if (record := record_of(obj))}
    for room in house.plan.rooms:
        furniture = furniture_of(house, room) if any(obj.get("room") == room.id for obj in props) else None
        for name, placed in furniture.props.items() if furniture else ():
            part = f"{safe_name(room.id)}_{prop_role(name)}"
            if furniture and part in by_part:
                (obj, record), prop, entry = by_part[part], placed.prop, _entry_of(root, room.id)
                size = [prop.width, prop.depth, prop.height]
                built = [placed.centre.real, placed.centre.imag, cmath.phase(placed.facing), placed.lift]
                move, roll = move_of(obj, built_units(root)), list(furniture.roll)
                lock = StoredLock(part, record.form, name, prop.name, size, built, move, furniture.walls, roll)
                others = [other for other in locks_in(entry) if (other.name, other.walls) != (name, lock.walls)]
                store_locks(entry, [*others, lock])


def unlock_props(root: Object, objects: Iterable[Object]) -> None:
    """A room that has been arranged around them is arranged anew."""
    make_ready(root)
    for obj in props_among(root, objects):
        entry = _entry_of(root, str(obj.get("room")))
        store_locks(entry, [lock for lock in locks_in(entry) if not _holds(lock, obj)])
    rebuild(root)


def use_asset_library(root: Object, path: Path, plan: Json | None = None) -> None:
    """Brings the props of a .blend file or an asset library's folder into this file, and furnishes with them."""
    if not path.exists():
        raise HouseError(f"There is no {path}.")
    document = plan or plan_of(root)
    root.housediffusion_house.prop_collection = load_assets(path, prop_names(read_plan(document) if document else None))


def _holds(lock: StoredLock, obj: Object) -> bool:
    record = record_of(obj)
    return bool(record) and (lock.part, lock.form) == (record.part, record.form)  # type: ignore[union-attr]


def _entry_of(root: Object, room: str) -> Any:
    entry = root.housediffusion_house.rooms.get(room_key(room))
    if not entry:
        raise HouseError(f"This house has no room {json.dumps(room, ensure_ascii=False)}.")
    return entry
