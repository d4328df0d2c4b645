"""The plan: what the pipeline returns and the add-on builds."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from shapely import Polygon

from model_server.floorplan.diagram import (
    MAX_COORDINATE,
    OUTSIDE_ID,
    VERSION,
    Diagram,
    Document,
    Door,
    DoorIdentity,
    Id,
    Room,
    RoomIdentity,
    Version,
)

MAX_PLAN_BYTES = 16 * 2**20
MAX_PLAN_ROOMS = 400

Coordinate = Annotated[float, Field(ge=-10 * MAX_COORDINATE, le=10 * MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Segment = tuple[Point, Point]


class PlanRoom(RoomIdentity):
    polygon: Annotated[list[Point], Field(min_length=3, max_length=256)]


class PlanDoor(DoorIdentity):
    segment: Segment | None = None


class Window(Document):
    room: Id
    segment: Segment


class TraceStep(Document):
    rooms: dict[str, list[Point]]
    doors: list[Segment]


class Source(Document):
    method: Literal["model", "fallback"] | None = None
    seed: int | None = None
    weights: str | None = None
    raw: bool | None = None
    edited: bool | None = None
    sample: dict[str, list[Point]] | None = None
    trace: list[TraceStep] | None = None


class Remark(Document):
    room: str | None
    kind: str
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
    diagram: Diagram | None = None
    source: Source | None = None
    report: Report | None = None
    connections: Connections | None = None

    def bare_diagram(self) -> Diagram:
        """The plan's rooms and doors, with no controls."""
        rooms = [Room(**room.model_dump(exclude={"polygon"})) for room in self.rooms]
        return Diagram.model_construct(
            rooms=rooms, doors=[Door(**door.model_dump(exclude={"segment"})) for door in self.doors]
        )


class BuildablePlan(Plan):
    """A plan file that a house can be built from."""

    @model_validator(mode="after")
    def _buildable(self) -> Self:
        if self.source and self.source.raw:
            raise ValueError("this is an unrepaired sample. Generate without --raw to get a plan that can be built.")
        ids = [room.id for room in self.rooms]
        for room in self.rooms:
            if ids.count(room.id) > 1:
                raise ValueError(f"several rooms have the id '{room.id}'. Give each its own.")
            if not Polygon(room.polygon).is_valid:
                raise ValueError(f"the polygon of room '{room.id}' crosses itself or has no area.")
        for name in [*(end for door in self.doors for end in door.between), *(window.room for window in self.windows)]:
            if name not in ids and name != OUTSIDE_ID:
                raise ValueError(f"a door or window belongs to '{name}', which is not a room of the plan.")
        for door in self.doors:
            if door.segment is None and door.kind != "stairs":
                raise ValueError(f"the door from '{door.between[0]}' to '{door.between[1]}' has no segment.")
        return self
