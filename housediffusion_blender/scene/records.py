"""What the builder remembers on each object that it made."""

import json
import re
from dataclasses import dataclass, field

import bpy

from .tree import Object, lineage

PREFIX = "housediffusion"  # of the custom properties that are the add-on's own
ROOT = f"{PREFIX}_root"
RECORD = f"{PREFIX}_part"

_BLENDERS_NUMBER = re.compile(r"\.\d{3,}$")


@dataclass
class Record:
    """A part as it was last built. Whatever differs from this is the designer's doing."""

    part: str
    given_name: str
    storey: int = 0
    overhead: bool = False
    hidden: bool = False  # by the cutaway or the top storey
    never_rendered: bool = False  # by the designer's choice, before it was hidden so
    parent: str = ""  # the part that it hangs from, or "" for the root
    placement: list[float] = field(default_factory=list)  # in that parent's frame; empty until it is placed
    form: str = ""  # see `forms`
    bounds: list[float] = field(default_factory=list)  # the mesh's lowest and highest corner
    checksum: int | None = None  # of the mesh; None until it is written
    faces: int = 0  # a checksum of its faces alone
    edges: int = 0
    fingerprint: str = ""  # what version 0.1 kept in place of a checksum
    roles: list[str] = field(default_factory=list)  # of the mesh's surfaces
    model: str = ""  # that it is an instance of
    light: list[float] = field(default_factory=list)  # a lamp's colour, power and radius
    source: str = ""  # the kit object that this is a copy of
    source_modifiers: int = 0
    properties: str = "{}"  # the custom properties, in JSON
    is_collider: bool = False  # of a .blend export; the next rebuild removes it, since it would no longer fit
    joined: dict[str, str] = field(default_factory=dict)  # the forms of the parts that were joined into this one

    @property
    def stamp(self) -> str:
        """The name that its faces are stamped with."""
        return self.model or self.part

    def save(self, obj: Object) -> None:
        obj[RECORD] = json.dumps(vars(self))


def record_of(obj: Object) -> Record | None:
    """A duplicate of a part has one too: only the house's roster says which object is the part."""
    return Record(**json.loads(obj[RECORD])) if RECORD in obj else None


def was_renamed(obj: Object, record: Record) -> bool:
    """By the designer, and not by Blender's numbering of like names."""
    return unnumbered(obj.name) != unnumbered(record.given_name)


def unnumbered(name: str) -> str:
    """A name without the number that Blender gives to a second object of that name."""
    return _BLENDERS_NUMBER.sub("", name)


def is_root(obj: Object | None) -> bool:
    """Whether it is the empty that holds a house."""
    return obj is not None and ROOT in obj


def all_roots() -> list[Object]:
    """Those of every house in the file."""
    return list(filter(is_root, bpy.data.objects))


def root_above(obj: Object | None) -> Object | None:
    """The root of the house that an object is, or hangs from."""
    return next(filter(is_root, lineage(obj)), None)


def own_properties(obj: Object) -> list[str]:
    """The names of the custom properties that are not bookkeeping, the add-on's or Cycles'."""
    return [key for key in obj.keys() if not key.startswith((PREFIX, "cycles"))]  # noqa: SIM118
