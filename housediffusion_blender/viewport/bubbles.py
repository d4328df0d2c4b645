"""Where a diagram's bubbles and doors are, in one viewport, and which of them lies under the pointer."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..editor.edits import circles
from ..editor.naming import OUTSIDE
from ..editor.properties import Diagram
from .view import Plane

SMALLEST_RADIUS = 5  # pixels, like the next two
RIM = 10
DOOR_REACH = 7
ENTRANCE_LENGTH = 1.7  # metres


class Target(NamedTuple):
    part: Literal["room", "rim", "door", "ground"]
    place: int = -1  # among the rooms or the doors


GROUND = Target("ground")


class Bubbles:
    def __init__(self, diagram: Diagram, plane: Plane) -> None:
        self.diagram, self.plane, self.ui = diagram, plane, plane.viewport.ui
        self.centres, radii = circles(diagram.rooms)
        self.magnification = plane.magnification(self.centres)
        self.radii = np.maximum(radii, SMALLEST_RADIUS * self.ui / self.magnification)
        self.doors = plane.pixels(self._door_ends())  # (doors, 2, 2), from rim to rim

    def target(self, pixel: Sequence[float]) -> Target:
        point = self.plane.point(pixel)
        if point is None or not len(self.centres):
            return GROUND
        beyond = np.nan_to_num(
            (np.linalg.norm(self.centres - point, axis=1) - self.radii) * self.magnification, nan=1e9
        )
        # Small bubbles are drawn over large ones.
        room = int(np.where(beyond <= 0, self.radii, np.inf).argmin() if beyond.min() <= 0 else beyond.argmin())
        if beyond[room] < -min(RIM * self.ui, 0.3 * self.radii[room] * self.magnification[room]):
            return Target("room", room)
        reach = self._distances_to_doors(np.asarray(pixel))
        if beyond[room] > 0 and reach.min(initial=np.inf) < DOOR_REACH * self.ui:
            return Target("door", int(reach.argmin()))
        return Target("rim", room) if beyond[room] < 0.7 * RIM * self.ui else GROUND

    def rim_towards(self, room: int, point: np.ndarray) -> np.ndarray:
        return self.centres[room] + unit(point - self.centres[room]) * self.radii[room]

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
        inward, headings, turn = table[:, 2] > 0, table[:, 3], 0.45 * table[:, 4]
        # Between rooms, a second door leaves each rim a little further round.
        angle = np.arctan2(*(self.centres[b] - self.centres[a]).T[::-1])
        ends = np.stack([self._on_rim(a, angle + turn), self._on_rim(b, angle + np.pi - turn)], 1)
        room = np.maximum(a, b)
        length = np.clip(ENTRANCE_LENGTH, 32 * self.ui / self.magnification[room], None)
        entrances = np.stack([self._on_rim(room, headings), self._on_rim(room, headings, length)], 1)
        entrances[inward] = entrances[inward, ::-1]
        return np.where((np.minimum(a, b) < 0)[:, None, None], entrances, ends)

    def _on_rim(self, rooms: np.ndarray, angles: np.ndarray, beyond: np.ndarray | float = 0) -> np.ndarray:
        reach = (self.radii[rooms] + beyond)[:, None]
        return self.centres[rooms] + reach * np.column_stack([np.cos(angles), np.sin(angles)])

    def _distances_to_doors(self, pixel: np.ndarray) -> np.ndarray:
        starts, along = self.doors[:, 0], self.doors[:, 1] - self.doors[:, 0]
        share = (((pixel - starts) * along).sum(1) / (along**2).sum(1).clip(1e-9)).clip(0, 1)
        return np.nan_to_num(np.linalg.norm(starts + share[:, None] * along - pixel, axis=1), nan=1e9)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
