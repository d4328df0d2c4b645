"""A storey as numbers: what the corpus, the model and repair pass between them."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from model_server.floorplan.room_types import ROOM_TYPES

OUTSIDE = -1
LATTICE = 0.25  # metres; the corpus's corners lie on it, and the discrete branch picks points of it


class Link(NamedTuple):
    """A door between two rooms, by their numbers. Only `b` can be OUTSIDE."""

    a: int
    b: int
    kind: str = "door"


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
    # Without a footprint, the model may draw the envelope too, or be shown one that it drew before.
    envelope_corners: int | None = None
    envelope: np.ndarray | None = None
    angled: bool = False  # some wall is slanted
    blind: set[int] = field(default_factory=set)  # rooms without windows
    # What the other storeys ask of this one:
    support: np.ndarray | None = None  # an outline to stay within
    stairwells: dict[int, np.ndarray | None] = field(default_factory=dict)  # a point of the landing, once it has one

    @property
    def bounds(self) -> np.ndarray | None:
        return self.support if self.footprint is None else self.footprint

    @property
    def placed(self) -> bool:
        """Whether the plan must lie at a certain spot."""
        return bool(self.locks or self.pins) or self.bounds is not None


@dataclass
class Conditioning:
    """The rooms and doors to draw."""

    types: list[str]
    links: list[Link]
    controls: Controls = field(default_factory=Controls)

    def door_counts(self) -> list[int]:
        ends = [end for link in self.links for end in (link.a, link.b)]
        return [ends.count(room) for room in range(len(self.types))]

    def with_controls(self, **changes: Any) -> "Conditioning":
        return replace(self, controls=replace(self.controls, **changes))

    def usual_areas(self) -> list[float]:
        """Each room's area where it is given, and otherwise what is typical of its type."""
        given = self.controls.areas | {room: abs(signed_area(loop)) for room, loop in self.controls.locks.items()}
        return [given.get(room, ROOM_TYPES[name].typical_area) for room, name in enumerate(self.types)]


@dataclass
class Layout:
    """A loop of corners for each room of a brief, and a segment for each of its links."""

    rooms: list[np.ndarray]  # each [corners, 2], counter-clockwise
    doors: np.ndarray  # [links, 2, 2]
    envelope: np.ndarray | None = None  # the outer walls: the outline without its balconies


def signed_area(loop: np.ndarray) -> float:
    x, y = loop.T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1]) / 2


def following(loop: np.ndarray) -> np.ndarray:
    """Each corner's successor; far quicker than np.roll on short loops."""
    return np.concatenate([loop[1:], loop[:1]])
