"""Where a diagram's bubbles and doors are, in one viewport, and which of them lies under the pointer."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np

from ...editor.edits import circles
from ...editor.polygons import distances_to, pointing, unit
from ...editor.properties import Diagram
from ...plan.model import OUTSIDE
from .canvas import circle
from .view import Plane

SMALLEST_RADIUS = 5  # pixels, like the next four
RIM = 10  # inside a bubble's edge
OUTER_RIM = 7
DOOR_REACH = 7
SHORTEST_ENTRANCE = 32
RIM_SHARE = 0.3  # of a small bubble's radius
ENTRANCE_LENGTH = 1.7  # metres
TWIN_TURN = 0.45  # radians round the rim from one door to the next between the same rooms


class Hit(NamedTuple):
    """Of the diagram: a room, its rim or a door. Of the house: a built room, a wall or an opening."""

    part: Literal["room", "rim", "door", "built_room", "wall", "opening", "ground"]
    place: int = -1  # among the diagram's rooms or doors, or the storey's walls or openings


GROUND = Hit("ground")


class Bubbles:
    """Those of one storey. The others keep their places in the arrays, as NaN."""

    def __init__(self, diagram: Diagram, plane: Plane, storey: int | None = None) -> None:
        self.diagram = diagram
        self.plane = plane
        self.ui = plane.viewport.ui
        self.storey = diagram.storey if storey is None else storey
        self.storeys = np.array([room.storey for room in diagram.rooms])
        self.centres, radii = circles(diagram.rooms)
        rising = np.array([room.rises_into(self.storey) for room in diagram.rooms], dtype=bool)
        self.centres[(self.storeys != self.storey) & ~rising] = np.nan
        self.magnification = plane.magnification(self.centres)
        self.radii = np.maximum(radii, SMALLEST_RADIUS * self.ui / self.magnification)
        self.doors = plane.pixels(self._door_ends())  # (doors, 2, 2), from rim to rim
        # The upper parts of tall rooms, by their places: only overlooks lead to them.
        self.voids = {int(place): (self.centres[place].copy(), self.radii[place]) for place in np.flatnonzero(rising)}
        if self.voids:
            self.doors[
                np.array([door.kind != "overlook" for door in diagram.doors], dtype=bool) & self._leads_to(rising)
            ] = np.nan
            self.centres[rising] = self.radii[rising] = self.magnification[rising] = np.nan

    def hit(self, pixel: Sequence[float]) -> Hit:
        """What a click at a pixel would act on."""
        point = self.plane.point(pixel)
        if point is None or not len(self.centres):
            return GROUND
        from_rims = (np.linalg.norm(self.centres - point, axis=1) - self.radii) * self.magnification
        beyond = np.nan_to_num(from_rims, nan=1e9)  # pixels outside each bubble
        covers = beyond <= 0
        # Small bubbles are drawn over large ones.
        room = int(np.where(covers, self.radii, np.inf).argmin() if covers.any() else beyond.argmin())
        inner_rim = min(RIM * self.ui, RIM_SHARE * self.radii[room] * self.magnification[room])
        if beyond[room] < -inner_rim:
            return Hit("room", room)
        reach = distances_to(self.doors, pixel)
        if beyond[room] > 0 and reach.min(initial=np.inf) < DOOR_REACH * self.ui:
            return Hit("door", int(reach.argmin()))
        return Hit("rim", room) if beyond[room] < OUTER_RIM * self.ui else GROUND

    def below(self) -> "Bubbles | None":
        """The bubbles of the storey below, if it has any."""
        return Bubbles(self.diagram, self.plane, self.storey - 1) if self.storey - 1 in self.storeys else None

    def stairs_below(self, pixel: Sequence[float]) -> int | None:
        """The place of the ghosted stairs at a pixel, if any."""
        ghosts = self.below()
        part, place = ghosts.hit(pixel) if ghosts else GROUND
        return place if part in {"room", "rim"} and self.diagram.rooms[place].is_stairs else None

    def void_at(self, pixel: Sequence[float]) -> int | None:
        """The place of the tall room whose upper part lies at a pixel, if any."""
        point = self.plane.point(pixel)
        voids = self.voids.items() if point is not None else ()
        return next((place for place, (centre, radius) in voids if np.linalg.norm(centre - point) < radius), None)

    def rims(self, which: Any, grown: float = 0) -> np.ndarray:
        """Some bubbles' outlines in pixels, `grown` unscaled pixels outside their edges."""
        largest = np.nan_to_num(self.radii * self.magnification).max()
        round_enough = circle(int(np.clip(5 * np.sqrt(largest), 12, 96)))
        radii = self.radii[which] + grown * self.ui / self.magnification[which]
        return self.plane.pixels(self.centres[which, None] + radii[:, None, None] * round_enough)

    def rim_towards(self, room: int, point: np.ndarray) -> np.ndarray:
        """The spot on a bubble's edge that faces a point."""
        return self.centres[room] + unit(point - self.centres[room]) * self.radii[room]

    def _leads_to(self, rooms: np.ndarray) -> np.ndarray:
        """For each door, whether one of these rooms is at an end of it."""
        names = set(compress(self.diagram.rooms.keys(), rooms))
        return np.array([not names.isdisjoint(door.between) for door in self.diagram.doors], dtype=bool)

    def _door_ends(self) -> np.ndarray:
        index = {name: place for place, name in enumerate(self.diagram.rooms.keys())}
        seen: Counter[frozenset[str]] = Counter()
        rows = []
        for door in self.diagram.doors:
            start, end = door.between
            twins = seen[frozenset((start, end))]
            seen[frozenset((start, end))] += 1
            rows.append((index.get(start, -1), index.get(end, -1), start == OUTSIDE, door.heading, twins))
        if not rows or not index:
            return np.full((len(rows), 2, 2), np.nan)
        table = np.array(rows)
        a, b = table[:, :2].astype(int).T
        inward = table[:, 2] > 0
        headings = table[:, 3]
        turn = TWIN_TURN * table[:, 4]
        east, north = (self.centres[b] - self.centres[a]).T
        angle = np.arctan2(north, east)
        ends = np.stack([self._on_rim(a, angle + turn), self._on_rim(b, angle + np.pi - turn)], 1)
        room = np.maximum(a, b)
        length = np.maximum(ENTRANCE_LENGTH, SHORTEST_ENTRANCE * self.ui / self.magnification[room])
        entrances = np.stack([self._on_rim(room, headings), self._on_rim(room, headings, length)], 1)
        entrances[inward] = entrances[inward, ::-1]
        return np.where((np.minimum(a, b) < 0)[:, None, None], entrances, ends)

    def _on_rim(self, rooms: np.ndarray, angles: np.ndarray, beyond: np.ndarray | float = 0) -> np.ndarray:
        reach = (self.radii[rooms] + beyond)[:, None]
        return self.centres[rooms] + reach * pointing(angles)
