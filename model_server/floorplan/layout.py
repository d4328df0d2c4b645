"""A storey as numbers: what the corpus, the model and repair pass between them."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from housediffusion_blender.catalog.room_types import ROOM_TYPES, RoomType
from housediffusion_blender.plan.model import FRONTS

OUTSIDE = -1
LATTICE = 0.25  # metres; the corpus's corners lie on it, and the discrete branch picks points of it


class Massing(StrEnum):
    """The kind of outline that a building gets without a footprint."""

    BOX = "box"
    WINGS = "wings"
    RAMBLING = "rambling"


class Side(StrEnum):
    """A side of a building. North is +y."""

    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"

    @property
    def outward(self) -> complex:
        """The direction that it faces, as x + yj."""
        return FRONTS[self.value]


class Link(NamedTuple):
    """A door between two rooms, by their numbers. Only `b` can be OUTSIDE."""

    a: int
    b: int
    kind: str = "door"

    @property
    def ends(self) -> tuple[int, int]:
        return self.a, self.b


class Stairwell(NamedTuple):
    """What a room must allow for, because stairs join it to the rooms above or below it."""

    size: tuple[float, float] | None  # the width and length to aim for, unless the designer gave it a shape
    floors: range  # of the stairwell that have this room's plan, counted from its lowest
    doors: list[list[Any]]  # the segments of the doors on each floor that is drawn already
    form: str | None = None  # of its stair, if the designer chose one

    @property
    def floor(self) -> int:
        """The one of its own floors that asks the most of a door."""
        return self.floors[len(self.floors) // 2]

    def with_doors(self, own: np.ndarray) -> list[list[Any]]:
        """`doors`, with those of its own floors."""
        return [own.tolist() if floor in self.floors else doors for floor, doors in enumerate(self.doors)]


class Load(NamedTuple):
    """What a storey has to carry."""

    area: float  # the least that the storey above can do with
    rising: frozenset[int]  # its own stairs and tall rooms that go on there
    groups: int  # into which the other rooms there fall, without these
    placed: list[Any]  # the shapes of the locks and pins above
    spared: frozenset[int]  # its own rooms whose high ceilings leave no room for anything over them


@dataclass
class Controls:
    """What the designer fixed, by room or link number."""

    areas: dict[int, float] = field(default_factory=dict)
    corners: dict[int, int] = field(default_factory=dict)
    sketch: dict[int, np.ndarray] = field(default_factory=dict)
    pins: dict[int, np.ndarray] = field(default_factory=dict)
    locks: dict[int, np.ndarray] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    min_widths: dict[int, float] = field(default_factory=dict)
    footprint: np.ndarray | None = None
    massing: Massing = Massing.WINGS
    # Without a footprint, the model may draw the envelope too, or be shown one that it drew before.
    envelope_corners: int | None = None
    envelope: np.ndarray | None = None
    angled: bool = False  # some wall is slanted
    blind: set[int] = field(default_factory=set)  # rooms without windows
    front: np.ndarray | None = None  # the unit vector that the front doors face
    front_doors: set[int] = field(default_factory=set)
    composes: bool = False  # entrances go where they look best, and not just where they were drawn
    any_front: bool = False  # they may face any way, if it is the same one
    party_walls: np.ndarray | None = None  # [walls, 2, 2], on the footprint; they take no door or window
    lenient: bool = False  # a plan may miss controls, to be offered as the closest
    # What the other storeys ask of this one:
    support: np.ndarray | None = None  # an outline to stay within
    stairwells: dict[int, Stairwell] = field(default_factory=dict)
    load: Load | None = None
    touching: set[tuple[int, int]] = field(default_factory=set)  # stairs and tall rooms that a door joins elsewhere
    tall: set[int] = field(default_factory=set)  # rooms that rise through several storeys
    voids: set[int] = field(default_factory=set)  # those of them whose floor is lower; their links are overlooks

    @property
    def bounds(self) -> np.ndarray | None:
        """The outline that no room may leave."""
        return self.support if self.footprint is None else self.footprint

    @property
    def sized(self) -> set[int]:
        """The rooms whose size is not free."""
        return {*self.areas, *self.locks, *self.stairwells}

    @property
    def columns(self) -> set[int]:
        """The rooms that have the same polygon on other storeys."""
        return self.tall.union(self.stairwells)

    @property
    def placed(self) -> bool:
        """Whether the plan must lie at a certain spot."""
        return bool(self.locks or self.pins) or self.bounds is not None


@dataclass
class Conditioning:
    """The rooms and doors to draw."""

    types: list[str]  # each room's base, which is all that the model knows of its type
    links: list[Link]
    controls: Controls = field(default_factory=Controls)
    named_types: dict[int, RoomType] = field(default_factory=dict)  # of the rooms whose type is not a base

    def room_types(self) -> list[RoomType]:
        """Each room's full type."""
        return [self.named_types.get(room) or ROOM_TYPES[base] for room, base in enumerate(self.types)]

    def indoors(self) -> list[int]:
        """The rooms that have a roof."""
        return [room for room, base in enumerate(self.types) if not ROOM_TYPES[base].open_air]

    def links_of(self, room: int) -> list[int]:
        """The numbers of a room's doors."""
        return [number for number, link in enumerate(self.links) if room in link.ends]

    def ways_out(self, room: int) -> list[int]:
        """The numbers of a room's doors, without its overlooks."""
        return [number for number in self.links_of(room) if self.controls.voids.isdisjoint(self.links[number].ends)]

    def neighbours(self, room: int) -> list[int]:
        """The rooms that a room's doors lead to."""
        return [end for link in self.links if room in link.ends for end in link.ends if end not in (room, OUTSIDE)]

    def door_counts(self) -> list[int]:
        ends = [end for link in self.links for end in link.ends]
        return [ends.count(room) for room in range(len(self.types))]

    def with_controls(self, **changes: Any) -> "Conditioning":
        """A copy with some controls replaced."""
        return replace(self, controls=replace(self.controls, **changes))

    def usual_areas(self) -> list[float]:
        """Each room's area where it is given, and otherwise what is typical of its type."""
        given = self.controls.areas | {room: abs(signed_area(loop)) for room, loop in self.controls.locks.items()}
        return [given.get(room, room_type.typical_area) for room, room_type in enumerate(self.room_types())]


@dataclass
class Layout:
    """A loop of corners for each room, and a segment for each link."""

    rooms: list[np.ndarray]  # each [corners, 2], counter-clockwise
    doors: np.ndarray  # [links, 2, 2]
    envelope: np.ndarray | None = None  # the outer walls: the outline without its balconies


def signed_area(loop: np.ndarray) -> float:
    """Positive for a loop that runs counter-clockwise."""
    x, y = loop.T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1]) / 2


def following(loop: np.ndarray) -> np.ndarray:
    """Each corner's successor; far quicker than np.roll on short loops."""
    return np.concatenate([loop[1:], loop[:1]])
