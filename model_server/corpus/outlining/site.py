"""A building while it is divided."""

from dataclasses import dataclass, field
from enum import Enum
from random import Random

import numpy as np
import shapely

from model_server.corpus.outlining.lots import Box, Lot
from model_server.corpus.outlining.uses import Use
from model_server.floorplan.layout import LATTICE


class Role(Enum):
    HALL = "hall"
    PASSAGE = "passage"
    YARD = "yard"
    MAIN = "main"
    SMALL = "small"  # nobody passes through it


@dataclass(eq=False)
class Space:
    """A room that has no type or doors yet."""

    role: Role
    wishes: tuple[str, ...] = ()
    parent: "Space | None" = None  # that it should open from
    settled: bool = False  # its type and its doors came with it

    @property
    def is_hub(self) -> bool:
        return self.role in (Role.HALL, Role.PASSAGE)


@dataclass
class Site:
    """Spaces are painted as boxes, each over those before it."""

    rng: Random
    use: Use
    parts: list[Lot] = field(default_factory=list)  # the body and its wings
    bands: list[Lot] = field(default_factory=list)  # for rows of rooms, each with its front on a hub
    painted: list[tuple[Box, Space]] = field(default_factory=list)
    links: list[tuple[Space, Space | None, str]] = field(default_factory=list)  # of settled spaces; None is outside
    entered: list[Space] | None = None  # from outside, where neighbours leave no choice of entrance or outline

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def pick(self, odds: dict[str, float]) -> str:
        return self.rng.choices(list(odds), list(odds.values()))[0]

    def paint(self, lot: Lot, space: Space) -> Space:
        """Give a lot to a space, and return that space."""
        self.painted.append((lot.box, space))
        return space

    def spaces_under(self, lot: Lot) -> list[Space]:
        """Those that were painted there, the uppermost first."""
        box = lot.box
        return [space for other, space in reversed(self.painted) if box.overlaps(other)]

    def is_all_of(self, lot: Lot, space: Space) -> bool:
        """Whether nothing has been painted over a space within one of its boxes."""
        under = self.spaces_under(lot)
        return set(under[: len(under) - under[::-1].index(space)]) == {space}

    def merge(self, kept: Space, absorbed: Space) -> None:
        """Give one space all the boxes of another."""
        self.painted = [(box, kept if space is absorbed else space) for box, space in self.painted]

    def shapes(self) -> tuple[list[Space], np.ndarray]:
        """The spaces that can be seen, and their polygons in metres."""
        spaces = list(dict.fromkeys(space for _, space in self.painted))
        number = {space: index for index, space in enumerate(spaces)}
        boxes = np.array([box for box, _ in self.painted])
        x, columns = _lines(boxes[:, ::2])
        y, rows = _lines(boxes[:, 1::2])
        grid = np.full((len(y) - 1, len(x) - 1), -1)
        for (_, space), (left, right), (bottom, top) in zip(self.painted, columns, rows, strict=True):
            grid[bottom:top, left:right] = number[space]
        seen = np.unique(grid[grid >= 0]).tolist()
        return [spaces[index] for index in seen], np.array([_polygon(grid == index, x, y) for index in seen])


def _lines(spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lines, in metres, at which spans end, and each span's two. Lines one cell apart become one."""
    lines, places = np.unique(spans, return_inverse=True)
    kept, renumbered = [lines[0]], []
    for line in lines:
        if line - kept[-1] > 1:
            kept.append(line)
        renumbered.append(len(kept) - 1)
    return np.array(kept) * LATTICE, np.array(renumbered)[places].reshape(spans.shape)


def _polygon(mask: np.ndarray, x: np.ndarray, y: np.ndarray) -> shapely.Geometry:
    rows, columns = np.nonzero(mask)
    left, right, bottom, top = columns.min(), columns.max() + 1, rows[0], rows[-1] + 1
    if len(rows) == (right - left) * (top - bottom):
        return shapely.box(x[left], y[bottom], x[right], y[top])
    return shapely.union_all(shapely.box(x[columns], y[rows], x[columns + 1], y[rows + 1])).simplify(0)
