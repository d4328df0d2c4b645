"""Giving sliced storeys their sizes. Each cut is a line that moves by itself, and all storeys are sized together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np
import shapely

from model_server.floorplan.comfort import MIN_FACADE
from model_server.floorplan.geometry import DECIMALS, TOLERANCE, Tiling
from model_server.floorplan.layout import OUTSIDE
from model_server.floorplan.validity import AREA_TOLERANCE, MIN_WALL
from model_server.pipeline.fallback.lines import GAP_WEIGHTS, AreaWish, Cell, Extent, Lines
from model_server.pipeline.fallback.needs import RoomNeeds
from model_server.pipeline.fallback.regions import SIDES, Box, Region, StoreyNeeds
from model_server.pipeline.fallback.slicing import Slice, Sliced
from model_server.pipeline.repeats import Column
from model_server.repair.solver import PRECISION

# The weights of wishes. Those on areas are for each factor of e, and the others for each metre.
AREA, CORRIDOR_AREA, STAIR_AREA, SET_AREA = 1.5, 0.15, 3.0, 2.0
COMFORTABLE_AREA, SET_AREA_LIMIT = 6.0, 40.0
WIDTH, CORRIDOR_WIDTH, STAIR_SIZE = 3.0, 0.8, 6.0
ARM, CONTACT, WINDOW, FLUSH = 1.0, 1.0, 1.5, 0.05
SQUARE, SLENDER = 0.3, 3.0  # for each side of the room's square
# What is aimed for, so that rounding and compromise still leave a room within its limits:
SPARE_WIDTH = 0.1  # metres
SPARE_SHARE = 0.92
SET_AREA_BAND = AREA_TOLERANCE / 2
SQUARE_ENOUGH = 1.3  # length over width
ARM_WIDTH = 1.5  # metres, of a room's further pieces
ALIGNED = 0.6  # metres; walls of one room that are nearer than this are put in line
ALIGNING_ROUNDS = 8
FINE_PRECISION = 0.01  # metres, where the usual steps would be too coarse for a small room
SMALL_AREA = 5.0


class _Piece(NamedTuple):
    cell: Cell
    region: Region


class Sizer:
    """The walls of a building. `footprint` is the ground storey's box, if that is given."""

    def __init__(self, storeys: dict[int, Sliced], wells: list[Column], footprint: Box | None) -> None:
        self._lines = lines = Lines()
        self._outlines: dict[int, Cell] = {}
        self._rooms: dict[int, list[list[Cell]]] = {}
        self._corner = footprint[:2] if footprint else (0.0, 0.0)
        set_areas = [needs.area for storey, _ in storeys.values() for needs in storey.rooms if needs.is_set]
        self._precision = FINE_PRECISION if min(set_areas, default=SMALL_AREA) < SMALL_AREA else PRECISION
        for level, (storey, whole) in storeys.items():
            self._outlines[level] = [lines.add(at) for at in whole.region.box]
            self._add_storey(level, storey, list(self._pieces(whole, self._outlines[level])))
        if footprint and 0 in storeys:
            for axis in (0, 1):
                lines.fix(_extent(self._outlines[0], axis), footprint[axis + 2] - footprint[axis])
        for level in (level for level in storeys if level > 0 and level - 1 in storeys):
            upper, lower = self._outlines[level], self._outlines[level - 1]
            for side in SIDES:
                setback = (lower[side], upper[side]) if side < 2 else (upper[side], lower[side])
                lines.gaps.append((*setback, 0))
                lines.wish_length(setback, 0, FLUSH)
        for well in wells:
            for lower, upper in pairwise(
                self._rooms[level][room][0] for level, room in well.items() if level in storeys
            ):
                for side in SIDES:
                    lines.fix((lower[side], upper[side]), 0)

    def fits(self) -> bool:
        """Whether the storeys can stand on each other and on the footprint, at any size of their rooms."""
        return self._lines.pushed(self._lines.at) is not None

    def tilings(self) -> dict[int, Tiling] | None:
        """Each storey's rooms, or None if they do not fit."""
        lines = self._lines
        if not self.fits():
            return None
        lines.relax()
        if self._align(ALIGNED):
            lines.relax(GAP_WEIGHTS[1:])
        for _ in range(ALIGNING_ROUNDS):
            if (at := lines.pushed(np.round(lines.at / self._precision) * self._precision)) is None:
                return None
            lines.at = at
            if not self._align(MIN_WALL):
                break
        shift = np.tile(self._corner - lines.at[self._outlines[0][:2]], 2)
        return {level: _tiling(rooms, lines.at, shift) for level, rooms in self._rooms.items()}

    def _pieces(self, part: Slice, cell: Cell) -> Iterator[_Piece]:
        if not part.halves:
            yield _Piece(cell, part.region)
            return
        line = self._lines.add(part.halves[0].region.box[part.front])
        for half, moved in zip(part.halves, (part.front, part.front ^ 2), strict=True):
            yield from self._pieces(half, [line if side == moved else cell[side] for side in SIDES])

    def _add_storey(self, level: int, storey: StoreyNeeds, pieces: list[_Piece]) -> None:
        rooms: list[list[_Piece]] = [[] for _ in storey.rooms]
        stretches: dict[int, list[Extent]] = defaultdict(list)  # the walls on either side of each contact
        for piece in pieces:
            rooms[piece.region.room].append(piece)
            for side, terminals in enumerate(piece.region.terminals):
                for number, _ in terminals:
                    stretches[number].append(_extent(piece.cell, 1 - side % 2))
        for number, own in stretches.items():
            contact = storey.contacts[number]
            for overlap in {(low, high) for low, _ in own for _, high in own}:
                self._lines.gaps.append((*overlap, contact.least))
                self._lines.wish_at_least(overlap, contact.wanted, CONTACT)
        for room, (needs, own_pieces) in enumerate(zip(storey.rooms, rooms, strict=True)):
            main = next(piece for piece in own_pieces if room not in piece.region.arms)
            self._add_room(needs, [piece.cell for piece in own_pieces], main.cell, _lengthwise(storey, room, main))
            if needs.wants_facade and main.region.facades:
                self._add_window(storey, main)
        self._rooms[level] = [[piece.cell for piece in own] for own in rooms]

    def _add_room(self, needs: RoomNeeds, cells: list[Cell], main: Cell, lengthwise: int) -> None:
        lines = self._lines
        lines.areas.append(_area_wish(needs, cells))
        for cell in cells:
            extents = sorted((_extent(cell, axis) for axis in (0, 1)), key=lines.length)
            lines.gaps += [(*extent, needs.least_width) for extent in extents]
            if needs.is_corridor and not needs.is_set:
                lines.wish_length(extents[0], needs.width, CORRIDOR_WIDTH)
            elif cell is not main:
                lines.wish_at_least(extents[0], min(needs.width, ARM_WIDTH), ARM)
        if needs.is_corridor:
            return
        width, length = _extent(main, 1 - lengthwise), _extent(main, lengthwise)
        if needs.is_stairwell:
            lines.wish_at_least(width, needs.width, STAIR_SIZE)
            lines.wish_at_least(length, needs.length, STAIR_SIZE)
            return
        lines.wish_at_least(width, needs.width + SPARE_WIDTH, WIDTH)
        lines.wish_at_least(length, needs.length + SPARE_WIDTH, WIDTH)
        side = sqrt(needs.area)
        lines.wish_aspect(width, length, SQUARE_ENOUGH, SQUARE / side)
        bounds = [(min if k < 2 else max)((cell[k] for cell in cells), key=lines.at.__getitem__) for k in SIDES]
        lines.wish_aspect(_extent(bounds, 0), _extent(bounds, 1), SPARE_SHARE * needs.aspect, SLENDER / side)

    def _add_window(self, storey: StoreyNeeds, main: _Piece) -> None:
        """Wish for a window's length of outer wall beside any entrance."""
        region = main.region
        doors = {side: sum(storey.contacts[k].wanted for k, _ in region.terminals[side]) for side in region.facades}
        side = max(doors, key=lambda side: region.size(1 - side % 2) - doors[side])
        self._lines.wish_at_least(_extent(main.cell, 1 - side % 2), doors[side] + MIN_FACADE + SPARE_WIDTH, WINDOW)

    def _align(self, within: float) -> bool:
        """Put in line, or else far enough apart to build, the walls of a room that nearly are. True if any were."""
        lines = self._lines
        near = [extent for extent in self._steps() if TOLERANCE < lines.length(extent) < within - TOLERANCE]
        for low, high in near:
            for demand in ([(low, high, 0.0), (high, low, 0.0)], [(low, high, MIN_WALL)], [(high, low, MIN_WALL)]):
                lines.gaps += demand
                if lines.pushed(lines.at) is not None:
                    break
                del lines.gaps[-len(demand) :]
        return bool(near)

    def _steps(self) -> list[Extent]:
        """The offsets between the ends of each two pieces of a room that touch."""
        at = self._lines.at
        steps = set()
        for cells in (cells for rooms in self._rooms.values() for cells in rooms):
            for a, b in combinations(cells, 2):
                for axis in (0, 1):
                    low, high = _extent(a, 1 - axis)
                    start, end = _extent(b, 1 - axis)
                    if (
                        (a[axis] == b[axis + 2] or a[axis + 2] == b[axis])
                        and at[low] < at[end]
                        and at[start] < at[high]
                    ):
                        steps |= {(low, start), (high, end)}
        return sorted((a, b) if at[a] < at[b] else (b, a) for a, b in steps)


def _extent(cell: Cell, axis: int) -> Extent:
    return cell[axis], cell[axis + 2]


def _lengthwise(storey: StoreyNeeds, room: int, main: _Piece) -> int:
    """The axis of a room's length: as on the storey above for a stairwell, and from its door for a garage."""
    region = main.region
    if storey.rooms[room].holds_car:
        for side in region.facades:
            if any(storey.contacts[k].b == OUTSIDE for k, _ in region.terminals[side]):
                return side % 2
    if room in storey.pins:
        return storey.pins[room].lengthwise
    return region.lengthwise


def _area_wish(needs: RoomNeeds, cells: list[Cell]) -> AreaWish:
    area = needs.area
    if needs.is_set:
        return AreaWish(cells, area, SET_AREA, (1 - SET_AREA_BAND) * area, (1 + SET_AREA_BAND) * area, SET_AREA_LIMIT)
    least, most = needs.comfortable
    weight = CORRIDOR_AREA if needs.is_corridor else STAIR_AREA if needs.is_stairwell else AREA
    return AreaWish(cells, area, weight, least / SPARE_SHARE, max(most * SPARE_SHARE, area), COMFORTABLE_AREA)


def _tiling(rooms: list[list[Cell]], at: np.ndarray, shift: np.ndarray) -> Tiling:
    shapes = [shapely.union_all(shapely.box(*(at[np.array(cells)] + shift).round(DECIMALS).T)) for cells in rooms]
    return Tiling(shapely.simplify(shapes, 0))
