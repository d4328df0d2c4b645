"""Locking doors, and naming their keys."""

from itertools import chain, count

from .properties import Diagram, Door, diagram_of

LOCKED = "locked"  # the tag, which a locked door has whether or not it names a key
_USUAL_NAMES = ("brass", "iron", "silver", "gold", "copper", "bone", "jade")


def names_in(diagram: Diagram) -> list[str]:
    """Of the keys that lie in its rooms or open its doors."""
    lying = (name for room in diagram.rooms for name in room.key_names)
    return sorted({*lying, *(door.key for door in diagram.doors if door.key)})


def is_locked(door: Door) -> bool:
    return bool(door.key) or LOCKED in door.tags


def set_locked(door: Door, locked: bool) -> None:
    """A door that is locked takes a key that opens nothing yet, or else a new one."""
    others = [tag for tag in door.tags if tag != LOCKED]
    door.tags = [*others, LOCKED] if locked else others
    if not locked:
        door.key = ""
    elif not door.key:
        diagram = diagram_of(door.id_data)  # type: ignore[arg-type]
        in_use = {other.key for other in diagram.doors}
        names = chain(names_in(diagram), _USUAL_NAMES, (f"key {number}" for number in count(1)))
        door.key = next(name for name in names if name not in in_use)
