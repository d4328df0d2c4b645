"""The plan: what the pipeline returns and the add-on builds."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from housediffusion_blender.catalog.definitions import keyword
from housediffusion_blender.catalog.room_types import BASES, RoomType, RoomTypes, room_types
from housediffusion_blender.plan.limits import FARTHEST, STOREYS, VERSION
from housediffusion_blender.plan.reading import read_plan
from model_server.floorplan.diagram import (
    MAX_ROOMS,
    Diagram,
    Document,
    Door,
    DoorIdentity,
    Front,
    Id,
    PartyWalls,
    Room,
    RoomIdentity,
    Storey,
    Text,
    Version,
    resolve_types,
)

MAX_PLAN_BYTES = 16 * 2**20
MAX_PLAN_ROOMS = MAX_ROOMS * len(STOREYS)

# A raw sample may stray beyond the builder's reach, and must still be written.
Coordinate = Annotated[float, Field(ge=-10 * FARTHEST, le=10 * FARTHEST)]
Point = tuple[Coordinate, Coordinate]
Segment = tuple[Point, Point]


class PlanRoom(RoomIdentity):
    base: Text | None = None  # of a type that is not itself a base
    polygon: Annotated[list[Point], Field(min_length=3, max_length=256)]


def _defines_its_type(room: PlanRoom, known: RoomTypes) -> bool:
    """Whether a room's `base` says something that its type's name does not."""
    name = keyword(room.type)
    if not room.base or name in BASES:
        return False
    return name not in known or known[name].base != keyword(room.base)


class PlanDoor(DoorIdentity):
    segment: Segment | None = None


class Window(Document):
    room: Id
    segment: Segment
    storey: Storey | None = None  # only in the upper part of a tall room


class TraceStep(Document):
    rooms: dict[str, list[Point]]
    doors: list[Segment]


class Source(Document):
    method: Literal["model", "fallback"] | None = None
    seed: int | None = None
    weights: str | None = None
    raw: bool | None = None
    edited: bool | None = None
    patches: int | None = None  # how many parts of the sample the model drew again
    sample: dict[str, list[Point]] | None = None
    trace: list[TraceStep] | None = None


class Remark(Document):
    room: str | None = None  # none for the whole plan
    kind: str
    message: str


class MissedControl(Document):
    control: str  # its key in the diagram
    room: str | None = None  # none for the whole plan
    by: float  # in metres, square metres or corners, as the control is given
    message: str


class Report(Document):
    area: float
    remarks: list[Remark]


class Connections(Document):
    made: list[tuple[str, str]]
    missing: list[tuple[str, str]]
    extra: list[tuple[str, str]]


class Plan(Document):
    version: Version = VERSION
    rooms: list[PlanRoom] = Field(min_length=1, max_length=MAX_PLAN_ROOMS)
    doors: list[PlanDoor] = Field(default=[], max_length=4 * MAX_PLAN_ROOMS)
    windows: list[Window] = Field(default=[], max_length=16 * MAX_PLAN_ROOMS)
    footprint: list[Point] | None = None  # the outline that was used for the diagram's
    front: Front | None = None
    party_walls: PartyWalls | None = None
    diagram: Diagram | None = None
    source: Source | None = None
    report: Report | None = None
    misses: list[MissedControl] | None = None  # only in a closest plan
    connections: Connections | None = None

    @model_validator(mode="after")
    def _types_are_known(self) -> Self:
        types = room_types(self._own_types())
        resolve_types(self.rooms, types)
        for room in self.rooms:
            base = types[room.type].base
            room.base = None if base == room.type else base
        return self

    def _own_types(self) -> dict[str, Any] | None:
        """The diagram's types, and those that only a room's `base` defines."""
        defined = (self.diagram and self.diagram.types) or {}
        known = room_types(defined)
        implied = {keyword(room.type): {"base": room.base} for room in self.rooms if _defines_its_type(room, known)}
        return (implied | defined) or None

    def room_types(self) -> dict[str, RoomType]:
        """Each room's type, by the room's id."""
        types = room_types(self._own_types())
        return {room.id: types[room.type] for room in self.rooms}

    def bare_diagram(self) -> Diagram:
        """The plan's rooms and doors, with no controls but its party walls, which must stay blank."""
        rooms = [Room(**room.model_dump(exclude={"polygon", "base"})) for room in self.rooms]
        doors = [Door(**door.model_dump(exclude={"segment"})) for door in self.doors]
        diagram = Diagram.model_construct(types=self._own_types(), rooms=rooms, doors=doors)
        if self.party_walls and self.footprint:
            diagram.footprint, diagram.party_walls = self.footprint, self.party_walls
        return diagram


class BuildablePlan(Plan):
    """A plan file that a house can be built from."""

    @model_validator(mode="after")
    def _buildable(self) -> Self:
        read_plan(self.as_json())  # its HouseError is a ValueError, as pydantic wants
        return self
