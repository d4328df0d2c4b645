"""Reading what the designer has chosen for a house's props: each room's seed, density and locks, and their assets."""

import cmath
import json
from dataclasses import asdict, dataclass
from typing import Any

from ..catalog.props import PROPS
from ..catalog.props.choices import Lock, PropChoices, RoomChoices
from ..plan.model import Plan
from .assets import assets_in
from .records import record_of
from .tree import Object, local_matrix, unflat

_DIGITS = 3


@dataclass
class StoredLock:
    """A lock as a room's settings hold it."""

    part: str
    form: str  # of that part, when it was locked
    name: str
    prop: str
    size: list[float]
    built: list[float]  # x, y, the angle that it faces, and its lift
    move: list[float]  # by the designer, in its own frame: x, y and an angle
    walls: str
    roll: list[float]


def locks_in(entry: Any) -> list[StoredLock]:
    """Those of an entry in a root's `rooms`."""
    return [StoredLock(**lock) for lock in json.loads(entry.locks or "[]")]


def store_locks(entry: Any, locks: list[StoredLock]) -> None:
    entry.locks = json.dumps([asdict(lock) for lock in locks]) if locks else ""


def prop_names(plan: Plan | None = None) -> set[str]:
    """All that an asset may be named after: the shipped props, their types, and those of a plan's own room types."""
    types = {room.type.name: room.type for room in plan.rooms} if plan else {}
    own = [wish.prop for room_type in types.values() for wish in (*room_type.props, *room_type.extra_props)]
    return {name for prop in (*PROPS.values(), *own) for name in (prop.name, prop.type)}


def prop_choices_of(root: Object, plan: Plan, units_per_metre: float) -> PropChoices:
    settings = root.housediffusion_house
    if not settings.furnish:
        return PropChoices()
    rooms = []
    for entry in settings.rooms:
        if entry.prop_seed or entry.prop_density != 1 or entry.locks:
            locks = tuple(filter(None, (_lock(stored, settings, units_per_metre) for stored in locks_in(entry))))
            rooms.append(RoomChoices(json.loads(entry.name), entry.prop_seed, round(entry.prop_density, 5), locks))
    collection = settings.prop_collection
    return PropChoices(tuple(rooms), assets_in(collection, prop_names(plan), units_per_metre) if collection else ())


def move_of(obj: Object, units_per_metre: float) -> list[float]:
    """How far the designer has moved and turned a part, in the frame that it was built in."""
    record = record_of(obj)
    if not (record and record.placement):
        return [0.0, 0.0, 0.0]
    move = unflat(record.placement).inverted_safe() @ local_matrix(obj)
    step = move.translation / units_per_metre
    return [round(number, _DIGITS) for number in (step.x, step.y, move.to_euler().z)]


def _lock(stored: StoredLock, settings: Any, units_per_metre: float) -> Lock | None:
    """None for a prop that has been deleted. One that is on show is where it stands now."""
    listed = settings.parts.get(stored.part)
    if listed and listed.deleted:
        return None
    obj = listed and listed.object
    record = obj and record_of(obj)
    x, y, turn = move_of(obj, units_per_metre) if record and record.form == stored.form else stored.move
    centre, facing = complex(*stored.built[:2]), cmath.rect(1, stored.built[2])
    stands = centre + 1j * facing * complex(x, y), facing * cmath.rect(1, turn)
    width, depth, height = stored.size
    roll = int(stored.roll[0]), stored.roll[1]
    built = centre, facing, stored.built[3]
    return Lock(stored.name, stored.prop, (width, depth, height), built, stands, stored.walls, roll)
