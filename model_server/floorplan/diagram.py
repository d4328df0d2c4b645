"""The bubble diagram: what the designer asks for."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from shapely import Polygon

from housediffusion_blender.catalog.definitions import CatalogError, keyword
from housediffusion_blender.catalog.room_types import ROOM_TYPES, RoomType, RoomTypes, find_type, room_types
from housediffusion_blender.plan.limits import FARTHEST, STOREYS, VERSION
from housediffusion_blender.plan.model import OUTSIDE as OUTSIDE_ID
from housediffusion_blender.plan.model import Kind
from housediffusion_blender.plan.stairs.stairwells import stairwells
from model_server.floorplan.geometry import as_points, corners
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Link, Massing, Side
from model_server.floorplan.reading import Problem, Refusal

MAX_ROOMS, MAX_DOORS = 100, 300  # on each storey
ROOM_CONTROLS = ("polygon", "pinned", "corners", "area", "min_width")
DIAGRAM_CONTROLS = ("party_walls", "front", "footprint", "angled_walls")
MAX_CORNERS = 32
MAX_FOOTPRINT_POINTS = 2000
MAX_PARTY_WALLS = 128
FRONT_TAG = "front"  # on an entrance that is to face the front, as the first one does


def unknown(what: str, given: str, known: Any) -> str:
    """A message about an unknown word, with the nearest spelling."""
    near = get_close_matches(given[:100], list(known), 1)
    cure = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(known)}."
    return f"unknown {what} {given[:100]!r}. {cure}"


def _keyword(text: Any) -> Any:
    return keyword(text) if isinstance(text, str) else text


def _defined(types: dict[str, Any]) -> dict[str, Any]:
    """The designer's types under their stored names, if the catalog takes them."""
    room_types(types)
    return {keyword(name): definition for name, definition in types.items()}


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


Text = Annotated[str, Field(max_length=200), AfterValidator(_printable)]
Id = Annotated[Text, Field(min_length=1), AfterValidator(_end)]
Tags = Annotated[list[Text], Field(max_length=32)]
TypeName = Annotated[Text, Field(examples=list(ROOM_TYPES))]
DoorKind = Annotated[Literal["door", "open", "stairs", "overlook"], BeforeValidator(_keyword)]
StairForm = Annotated[Literal["straight", "l", "u", "spiral"], BeforeValidator(_keyword)]
Key = Annotated[Text, Field(min_length=1)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Version = Annotated[Whole, Field(ge=1), AfterValidator(_readable)]
Coordinate = Annotated[Number, Field(ge=-FARTHEST, le=FARTHEST)]
Point = tuple[Coordinate, Coordinate]
Loop = Annotated[list[Point], Field(min_length=3, max_length=2 * MAX_CORNERS)]
Footprint = Annotated[list[Point], Field(min_length=3, max_length=MAX_FOOTPRINT_POINTS)]
Storey = Annotated[Whole, Field(ge=STOREYS[0], le=STOREYS[-1])]
Front = Annotated[Side, BeforeValidator(_keyword)]
PartyWalls = Annotated[list[tuple[Point, Point]], Field(max_length=MAX_PARTY_WALLS)]


class Document(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True)

    def as_json(self) -> dict[str, Any]:
        """As it is written, without the keys that are not set."""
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
    storey: Storey = 0
    storeys: Whole | None = Field(default=None, ge=1, le=len(STOREYS))  # that it rises through
    label: Text | None = None
    tags: Tags | None = None
    ceiling_height: Number | None = Field(default=None, gt=0, le=100)
    windows: bool | None = None
    stair: StairForm | None = None
    keys: Annotated[list[Key], Field(max_length=32)] | None = None

    @property
    def upper_storeys(self) -> range:
        """Those above its own that a tall room reaches."""
        return range(self.storey + 1, self.storey + (self.storeys or 1))


def resolve_types(rooms: Iterable[RoomIdentity], types: RoomTypes) -> None:
    """Give each room its type's stored name, however it was spelt, or refuse it."""
    problems = []
    for room in rooms:
        try:
            room.type = find_type(room.type, types).name
        except CatalogError as error:
            problems.append(Problem(message=f"Room '{room.id}', 'type': {error}", rooms=[room.id]))
    if problems:
        raise Refusal(problems)


class DoorIdentity(Document):
    """What a door keeps from the diagram to the plan."""

    between: tuple[Id, Id]
    kind: DoorKind = "door"
    tags: Tags | None = None
    key: Key | None = None
    one_way: bool | None = None  # it opens only from the first room of `between`
    secret: bool | None = None


class Room(Authored, RoomIdentity):
    area: Number | None = Field(default=None, ge=1, le=10_000)
    min_width: Number | None = Field(default=None, gt=0, le=100)
    corners: Whole | None = Field(default=None, ge=4, le=MAX_CORNERS)
    at: Point | None = None
    pinned: bool | None = None
    polygon: Loop | None = None


class Void(Room):
    """The part of a tall room that lies on an upper storey, under the room's own id."""


class Door(Authored, DoorIdentity):
    width: Number | None = Field(default=None, gt=0, le=100)


def _long_form(door: Any) -> Any:
    return {"between": door} if isinstance(door, list | tuple) else door


class Diagram(Authored):
    version: Version = VERSION
    name: Text | None = None
    types: Annotated[dict[str, Any], AfterValidator(_defined)] | None = None
    rooms: list[Room] = Field(min_length=1, max_length=MAX_ROOMS * len(STOREYS))
    doors: list[Annotated[Door, BeforeValidator(_long_form, Door | tuple[Id, Id])]] = Field(
        default=[], max_length=MAX_DOORS * len(STOREYS)
    )
    footprint: Footprint | None = None
    massing: Annotated[Massing, BeforeValidator(_keyword)] | None = None
    follow_sketch: bool | None = None
    angled_walls: bool | None = None
    front: Front | None = None
    party_walls: PartyWalls | None = None

    @model_validator(mode="after")
    def _types_are_known(self) -> Self:
        resolve_types(self.rooms, room_types(self.types))
        return self

    @model_validator(mode="after")
    def _doors_use_the_rooms_spelling(self) -> Self:
        """'HALL' means the room 'hall', unless several rooms are spelt so nearly alike."""
        spellings = defaultdict(list)
        for room in self.rooms:
            spellings[keyword(room.id)].append(room.id)
        meant = {spelling: ids[0] for spelling, ids in spellings.items() if len(ids) == 1}
        for door in self.doors:
            a, b = (end if end == OUTSIDE_ID else meant.get(keyword(end), end) for end in door.between)
            door.between = a, b
        return self

    def room_types(self) -> dict[str, RoomType]:
        """Each room's type, by the room's id."""
        types = room_types(self.types)
        return {room.id: types[room.type] for room in self.rooms}

    def has_controls(self) -> bool:
        """Whether it sets any control that a plan can miss."""
        rooms = any(getattr(room, key) for room in self.rooms for key in ROOM_CONTROLS)
        return rooms or self.massing is Massing.BOX or any(getattr(self, key) for key in DIAGRAM_CONTROLS)

    def roster(self) -> Counter[Any]:
        """The rooms and doors, whatever their order and controls."""
        doors = [(frozenset(door.between), door.kind) for door in self.doors]
        return Counter([*((room.id, room.type, room.storey, room.storeys or 1) for room in self.rooms), *doors])

    def door_storeys(self) -> list[int | None]:
        """The storey in whose walls each door lies: an overlook's is the upper room's, and stairs have none."""
        levels = {room.id: room.storey for room in self.rooms}
        return [
            None if door.kind == Kind.STAIRS else max(levels[end] for end in door.between if end in levels)
            for door in self.doors
        ]

    def storeys(self) -> dict[int, "Diagram"]:
        """Each storey's rooms, then its voids, and its doors; lowest first and without the links between storeys."""
        rooms: dict[int, list[Room]] = defaultdict(list)
        for room in self.rooms:
            rooms[room.storey].append(room)
        for room in self.rooms:
            for level in rooms.keys() & room.upper_storeys:
                fields: dict[str, Any] = vars(room) | {"storey": level, "storeys": None}
                rooms[level].append(Void.model_construct(**fields))
        doors = defaultdict(list)
        for door, own_level in zip(self.doors, self.door_storeys(), strict=True):
            doors[own_level].append(door)
        parts = {}
        for level in sorted(rooms):
            parts[level] = self.model_copy(update={"rooms": rooms[level], "doors": doors[level]})
            if level:  # a footprint or a box binds the ground storey alone
                parts[level].footprint = None
                parts[level].massing = None if self.massing is Massing.BOX else self.massing
        return parts

    def stairwells(self) -> list[list[Room]]:
        """The rooms that stairs join, each column of them from the bottom up."""
        rooms = {room.id: room for room in self.rooms}
        stairs = (door.between for door in self.doors if door.kind == Kind.STAIRS)
        columns = stairwells(stairs, {room.id: room.storey for room in self.rooms})
        return [[rooms[name] for name in column] for column in columns]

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
            min_widths={k: room.min_width for k, room in rooms if room.min_width},
            massing=self.massing or Massing.WINGS,
            footprint=corners(Polygon(self.footprint)) if self.footprint else None,
            angled=bool(self.angled_walls),
            blind={k for k, room in rooms if room.windows is False or room.storey < 0},
            front=as_points(self.front.outward) if self.front else None,
            front_doors=self._front_doors(),
            party_walls=np.array(self.party_walls) if self.party_walls else None,
            tall={k for k, room in rooms if room.upper_storeys or isinstance(room, Void)},
            voids={k for k, room in rooms if isinstance(room, Void)},
        )
        kinds = [
            Kind.OPEN.value if door.kind == Kind.OVERLOOK else door.kind for door in self.doors
        ]  # as the model knows them
        links = [Link(max(pair), min(pair), kind) for pair, kind in zip(ends, kinds, strict=True)]
        types = list(self.room_types().values())
        named = {k: room_type for k, room_type in enumerate(types) if room_type.name != room_type.base}
        return Conditioning([room_type.base for room_type in types], links, controls, named)

    def _front_doors(self) -> set[int]:
        """The numbers of one storey's entrances that belong on the front."""
        entrances = [k for k, door in enumerate(self.doors) if OUTSIDE_ID in door.between]
        tagged = {k for k in entrances if FRONT_TAG in map(keyword, self.doors[k].tags or ())}
        return tagged.union(entrances[:1]) if self.rooms[0].storey == 0 else tagged
