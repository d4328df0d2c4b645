"""What the builder remembers on each object that it made, and what that says about the user's changes."""

import json
from dataclasses import dataclass, field

from mathutils import Matrix

from .meshes import fingerprint
from .tree import Object

PREFIX = "housediffusion"  # of the custom properties that are the add-on's own
ROOT = f"{PREFIX}_root"
RECORD = f"{PREFIX}_part"
CHOSEN_MATERIALS = f"{PREFIX}_materials"


@dataclass
class Record:
    part: str
    given_name: str  # tells the object from a duplicate that the user made
    storey: int = 0
    overhead: bool = False
    hidden: bool = False  # by the cutaway or the top storey
    placement: list[float] = field(default_factory=list)
    fingerprint: str = ""
    roles: list[str] = field(default_factory=list)  # of the material slots
    source: str = ""  # the kit object that this is a copy of
    properties: str = "{}"  # the custom properties as they were last written, in JSON

    def save(self, obj: Object) -> None:
        obj[RECORD] = json.dumps(vars(self))


def is_root(obj: Object | None) -> bool:
    return obj is not None and ROOT in obj


def record_of(obj: Object) -> Record | None:
    return Record(**json.loads(obj[RECORD])) if RECORD in obj else None


def forget(obj: Object) -> None:
    """Makes an object the user's own."""
    obj.pop(RECORD, None)


def flat(matrix: Matrix) -> list[float]:
    return [*matrix[0][:], *matrix[1][:], *matrix[2][:]]


def was_moved(obj: Object, record: Record) -> bool:
    return any(abs(now - then) > 1e-4 for now, then in zip(flat(obj.matrix_basis), record.placement, strict=False))


def was_reshaped(obj: Object, record: Record) -> bool:
    if not record.fingerprint:
        return False
    if obj.type != "MESH" or obj.data.is_editmode or len(obj.vertex_groups):
        return True
    return fingerprint(obj.data) != record.fingerprint


def has_additions(obj: Object, record: Record) -> bool:
    """Whether the user has given the object something that would be lost with it."""
    keys = {key for key in set(obj.keys()) - {"cycles", *json.loads(record.properties)} if not key.startswith(PREFIX)}
    return not record.source and bool(obj.modifiers or obj.constraints or obj.animation_data or keys)
