"""A plan as the builder holds it. Points are complex numbers, x + yj, in metres."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..catalog.room_types import RoomType
from .geometry.loops import Loop, Segment

OUTSIDE = "outside"
FRONTS = {"north": 1j, "east": 1 + 0j, "south": -1j, "west": -1 + 0j}  # the way that each looks


class Kind(StrEnum):
    """What an opening is."""

    DOOR = "door"
    OPEN = "open"  # a doorway without a leaf
    STAIRS = "stairs"
    OVERLOOK = "overlook"  # a railed opening from an upper room into a tall one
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
    storeys: int = 1  # that it rises through
    stair: str | None = None  # the form that is chosen for a stairs room's stair
    min_width: float | None = None  # that its diagram asked for
    keys: tuple[str, ...] = ()  # that lie in it

    @property
    def top_storey(self) -> int:
        return self.storey + self.storeys - 1

    def voids(self) -> list["Room"]:
        """The air of a tall room on each storey above its floor, as a room of that storey with the same id."""
        return [replace(self, storey=self.storey + up, storeys=self.storeys - up) for up in range(1, self.storeys)]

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
    storey: int | None = None  # of a window in the upper part of a tall room
    key: str = ""  # that it is locked with
    one_way: bool = False  # opens only from the first room of `between`
    secret: bool = False  # looks like wall

    @property
    def is_walked(self) -> bool:
        return self.kind not in (Kind.WINDOW, Kind.OVERLOOK)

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
    front: str | None = None  # one of `FRONTS`, if the designer has chosen
    party_walls: list[Segment] = field(default_factory=list)  # outer walls that a neighbour's house stands against

    @property
    def doors(self) -> list[Opening]:
        """The openings that people walk through, stairs among them."""
        return [opening for opening in self.openings if opening.is_walked]

    def scaled(self, factor: complex) -> "Plan":
        """A factor that is not real also turns it."""
        rooms = [replace(room, polygon=[point * factor for point in room.polygon]) for room in self.rooms]
        openings = [
            replace(one, segment=(one.segment[0] * factor, one.segment[1] * factor)) if one.segment else one
            for one in self.openings
        ]
        party_walls = [(start * factor, end * factor) for start, end in self.party_walls]
        return replace(self, rooms=rooms, openings=openings, party_walls=party_walls)

    def storey_numbers(self) -> dict[str, int]:
        """Each room's storey, by its id."""
        return {room.id: room.storey for room in self.rooms}

    def bottom_up(self, stairs: Opening) -> tuple[str, str]:
        """The lower and the upper room that stairs join."""
        lower, upper = sorted(stairs.between, key=self.storey_numbers().__getitem__)
        return lower, upper

    def storeys(self) -> dict[int, "Plan"]:
        """Each storey's rooms with the openings in their walls, lowest first. Voids follow the rooms."""
        numbers = self.storey_numbers()
        spaces = [*self.rooms, *(void for room in self.rooms for void in room.voids())]
        storeys = {number: Plan([], []) for number in sorted({room.storey for room in spaces})}
        for room in spaces:
            storeys[room.storey].rooms.append(room)
        for opening in self.openings:
            if opening.segment:
                highest_floor = max(numbers[side] for side in opening.between if side in numbers)
                storeys[highest_floor if opening.storey is None else opening.storey].openings.append(opening)
        return storeys
