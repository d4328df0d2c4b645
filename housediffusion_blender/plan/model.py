"""A plan as the builder holds it. Points are complex numbers, x + yj, in metres."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..catalog.room_types import RoomType
from .geometry.loops import Loop, Segment

OUTSIDE = "outside"


class Kind(StrEnum):
    """What an opening is."""

    DOOR = "door"
    OPEN = "open"  # a doorway without a leaf
    STAIRS = "stairs"
    WINDOW = "window"


@dataclass(frozen=True)
class Room:
    id: str
    type: RoomType
    storey: int
    polygon: Loop  # counter-clockwise, along the middle of its walls
    label: str
    tags: list[str]
    ceiling_height: float | None
    windows: bool

    @property
    def open_air(self) -> bool:
        return self.type.open_air

    @property
    def has_windows(self) -> bool:
        """Whether the windows that a plan gives it are built. A basement has earth behind its walls."""
        return self.windows and self.storey >= 0 and not self.open_air


@dataclass(frozen=True)
class Opening:
    """What joins a room to another or to the outside. Stairs go through the floor, and so have no segment."""

    kind: Kind
    between: tuple[str, str]
    segment: Segment | None
    tags: list[str] = field(hash=False)

    @property
    def middle(self) -> complex:
        return sum(self.segment or ()) / 2

    @property
    def width(self) -> float:
        return abs(self.segment[1] - self.segment[0]) if self.segment else 0.0


@dataclass(frozen=True)
class Plan:
    rooms: list[Room]
    openings: list[Opening]

    @property
    def doors(self) -> list[Opening]:
        """The openings that people walk through, stairs among them."""
        return [opening for opening in self.openings if opening.kind != Kind.WINDOW]

    def scaled(self, factor: complex) -> "Plan":
        """A factor that is not real also turns it."""
        rooms = [replace(room, polygon=[point * factor for point in room.polygon]) for room in self.rooms]
        openings = [
            replace(one, segment=(one.segment[0] * factor, one.segment[1] * factor)) if one.segment else one
            for one in self.openings
        ]
        return Plan(rooms, openings)

    def storey_numbers(self) -> dict[str, int]:
        """Each room's storey, by its id."""
        return {room.id: room.storey for room in self.rooms}

    def bottom_up(self, stairs: Opening) -> tuple[str, str]:
        """The lower and the upper room that stairs join."""
        lower, upper = sorted(stairs.between, key=self.storey_numbers().__getitem__)
        return lower, upper

    def storeys(self) -> dict[int, "Plan"]:
        """Each storey's rooms with the openings in their walls, lowest first."""
        numbers = self.storey_numbers()
        storeys = {number: Plan([], []) for number in sorted(set(numbers.values()))}
        for room in self.rooms:
            storeys[room.storey].rooms.append(room)
        for opening in self.openings:
            if opening.segment:
                number = next(numbers[side] for side in opening.between if side in numbers)
                storeys[number].openings.append(opening)
        return storeys
