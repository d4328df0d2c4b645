"""The bubble diagram: what the designer asks for."""

import re
import unicodedata
from collections import Counter, defaultdict
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator
from shapely import Polygon

from model_server.floorplan.geometry import corners
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Link
from model_server.floorplan.room_types import ROOM_TYPES

VERSION = 1
OUTSIDE_ID = "outside"
STOREYS = range(-1, 5)
MAX_ROOMS, MAX_DOORS = 60, 200  # on each storey
ROOM_CONTROLS, DIAGRAM_CONTROLS = ("polygon", "pinned", "corners", "area"), ("footprint", "angled_walls")
MAX_CORNERS = 32
MAX_COORDINATE = 10_000


def unknown(what: str, given: str, known: Any) -> str:
    """A message about an unknown word, with the nearest spelling."""
    near = get_close_matches(given[:100], list(known), 1)
    cure = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(known)}."
    return f"unknown {what} {given[:100]!r}. {cure}"


def _keyword(text: Any) -> Any:
    return _folded(text) if isinstance(text, str) else text


def _folded(text: str) -> str:
    """'Living Room' as 'living_room'."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).strip().casefold())


def _room_type(name: str) -> str:
    if name not in ROOM_TYPES:
        raise ValueError(unknown("type", name, ROOM_TYPES))
    return name


def _printable(text: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" for letter in text):
        raise ValueError("it holds a control character. Remove it.")
    return text


def _readable(version: int) -> int:
    if version > VERSION:
        raise ValueError(f"version {version} is newer than this HouseDiffusion reads. Upgrade it.")
    return version


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a number, not true or false.")
    return value


def _end(name: str) -> str:
    return OUTSIDE_ID if name.lower() == OUTSIDE_ID else name


_SPELLINGS = WithJsonSchema({"type": "string", "enum": list(ROOM_TYPES)})
Text = Annotated[str, Field(max_length=200), AfterValidator(_printable)]
Id = Annotated[Text, Field(min_length=1), AfterValidator(_end)]
Tags = Annotated[list[Text], Field(max_length=32)]
TypeName = Annotated[str, BeforeValidator(_keyword), AfterValidator(_room_type), _SPELLINGS]
DoorKind = Annotated[Literal["door", "open", "stairs"], BeforeValidator(_keyword)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Version = Annotated[Whole, Field(ge=1), AfterValidator(_readable)]
Coordinate = Annotated[Number, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Loop = Annotated[list[Point], Field(min_length=3, max_length=2 * MAX_CORNERS)]


class Document(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class Authored(Document):
    """Written by people, so a key that we do not know is a slip that must not pass unnoticed."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, fields: Any) -> Any:
        for key in fields if isinstance(fields, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return fields


class RoomIdentity(Document):
    """What a room keeps from the diagram to the plan."""

    id: Id
    type: TypeName
    storey: Whole = Field(default=0, ge=STOREYS[0], le=STOREYS[-1])
    label: Text | None = None
    tags: Tags | None = None
    ceiling_height: Number | None = Field(default=None, gt=0, le=100)
    windows: bool | None = None


class DoorIdentity(Document):
    between: tuple[Id, Id]
    kind: DoorKind = "door"
    tags: Tags | None = None


class Room(Authored, RoomIdentity):
    area: Number | None = Field(default=None, ge=1, le=10_000)
    corners: Whole | None = Field(default=None, ge=4, le=MAX_CORNERS)
    at: Point | None = None
    pinned: bool | None = None
    polygon: Loop | None = None


class Door(Authored, DoorIdentity):
    width: Number | None = Field(default=None, gt=0, le=100)


def _long_form(door: Any) -> Any:
    return {"between": door} if isinstance(door, list | tuple) else door


class Diagram(Authored):
    version: Version = VERSION
    name: Text | None = None
    rooms: list[Room] = Field(min_length=1, max_length=MAX_ROOMS * len(STOREYS))
    doors: list[Annotated[Door, BeforeValidator(_long_form, Door | tuple[Id, Id])]] = Field(
        default=[], max_length=MAX_DOORS * len(STOREYS)
    )
    footprint: Loop | None = None
    follow_sketch: bool | None = None
    angled_walls: bool | None = None

    @model_validator(mode="after")
    def _doors_use_the_rooms_spelling(self) -> Self:
        """'HALL' means the room 'hall', unless several rooms are spelt so nearly alike."""
        spellings = defaultdict(list)
        for room in self.rooms:
            spellings[_folded(room.id)].append(room.id)
        for door in self.doors:
            a, b = (rooms[0] if len(rooms := spellings[_folded(end)]) == 1 else end for end in door.between)
            door.between = a, b
        return self

    def has_controls(self) -> bool:
        rooms = any(getattr(room, key) for room in self.rooms for key in ROOM_CONTROLS)
        return rooms or any(getattr(self, key) for key in DIAGRAM_CONTROLS)

    def roster(self) -> Counter[Any]:
        """The rooms and doors, whatever their order and controls."""
        doors = [(frozenset(door.between), door.kind) for door in self.doors]
        return Counter([*((room.id, room.type, room.storey) for room in self.rooms), *doors])

    def storeys(self) -> dict[int, "Diagram"]:
        """Each storey's rooms and doors, lowest first and without the links between storeys."""
        parts = {}
        for level in sorted({room.storey for room in self.rooms}):
            rooms = [room for room in self.rooms if room.storey == level]
            ends = {OUTSIDE_ID, *(room.id for room in rooms)}
            doors = [door for door in self.doors if ends.issuperset(door.between)]
            footprint = None if level else self.footprint
            parts[level] = self.model_copy(update={"rooms": rooms, "doors": doors, "footprint": footprint})
        return parts

    def stairwells(self) -> list[list[Room]]:
        """The rooms that stairs join, each column of them from the bottom up."""
        rooms = {room.id: room for room in self.rooms}
        links = (door.between for door in self.doors if door.kind == "stairs")
        above = dict(sorted(ends, key=lambda end: rooms[end].storey) for ends in links)
        columns = [[rooms[name]] for name in above if name not in above.values()]
        for column in columns:
            while column[-1].id in above:
                column.append(rooms[above[column[-1].id]])
        return columns

    def conditioning(self) -> Conditioning:
        """One storey of a checked diagram, in numbers."""
        number = {room.id: index for index, room in enumerate(self.rooms)} | {OUTSIDE_ID: OUTSIDE}
        ends = [[number[end] for end in door.between] for door in self.doors]
        rooms = list(enumerate(self.rooms))
        controls = Controls(
            areas={k: room.area for k, room in rooms if room.area},
            corners={k: room.corners for k, room in rooms if room.corners},
            sketch={k: np.array(room.at) for k, room in rooms if room.at and self.follow_sketch},
            pins={k: np.array(room.at) for k, room in rooms if room.pinned},
            locks={k: corners(Polygon(room.polygon)) for k, room in rooms if room.polygon},
            widths={k: door.width for k, door in enumerate(self.doors) if door.width},
            footprint=corners(Polygon(self.footprint)) if self.footprint else None,
            angled=bool(self.angled_walls),
            blind={k for k, room in rooms if room.windows is False},
        )
        links = [Link(max(pair), min(pair), door.kind) for pair, door in zip(ends, self.doors, strict=True)]
        return Conditioning([room.type for room in self.rooms], links, controls)
