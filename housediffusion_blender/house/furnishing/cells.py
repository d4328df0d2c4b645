"""A grid over a room. A set of its cells is one integer with a bit for each, so all cells are worked on at once."""

import math
from collections.abc import Iterator

from ...plan.geometry.loops import Loop, bounds, sides, unit

Cells = int

_STRAIGHT = 1e-3  # a side that runs less than this along an axis is upright or level
# Three boxes of these half sizes, as shares of a disc's radius, cover it.
_ROUND_CORNERS = ((1.0, 0.5), (0.87, 0.87), (0.5, 1.0))
_SQUARE_CORNERS = ((1.0, 1.0),)


class Grid:
    """A cell belongs to a shape if its middle does. The rim is outside the room, so no row runs on into the next."""

    def __init__(self, outline: Loop, cell: float) -> None:
        low, high = bounds(outline)
        self.cell = cell
        self.columns = math.ceil((high.real - low.real) / cell) + 3
        self.rows = math.ceil((high.imag - low.imag) / cell) + 3
        self.origin = (low + high) / 2 - complex(self.columns - 1, self.rows - 1) * cell / 2
        self._first_column = ((1 << self.columns * self.rows) - 1) // ((1 << self.columns) - 1)

    def box(self, left: float, right: float, near: float, far: float) -> Cells:
        """The cells of a box along the axes."""
        cell, origin, columns = self.cell, self.origin, self.columns
        first = max(math.ceil((left - origin.real) / cell), 0)
        last = min(math.floor((right - origin.real) / cell) + 1, columns)
        bottom = max(math.ceil((near - origin.imag) / cell), 0)
        top = min(math.floor((far - origin.imag) / cell) + 1, self.rows)
        if first >= last or bottom >= top:
            return 0
        column = self._first_column >> columns * (self.rows - top + bottom)
        return ((column << last) - (column << first)) << columns * bottom

    def polygon(self, loop: Loop) -> Cells:
        """The cells inside any simple loop: those that an odd number of its sides lie to the left of."""
        cells, rim = 0, self.origin.real + self.columns * self.cell
        for start, end in sides(loop):
            near, far = (start, end) if start.imag < end.imag else (end, start)
            first, last = (math.ceil((point.imag - self.origin.imag) / self.cell) for point in (near, far))
            if first >= last:
                continue
            if abs(end.real - start.real) < _STRAIGHT:
                cells ^= self.box(start.real, rim, self._y(first - 0.5), self._y(last - 0.5))
                continue
            slope, beside = (far.real - near.real) / (far.imag - near.imag), 0
            first, last = max(first, 0), min(last, self.rows)
            for row in range(last - 1, first - 1, -1):
                x = near.real + slope * (self._y(row) - near.imag)
                column = min(max(math.ceil((x - self.origin.real) / self.cell), 0), self.columns)
                beside = beside << self.columns | (1 << self.columns) - (1 << column)
            cells ^= beside << first * self.columns
        return cells

    def around(self, corners: Loop, radius: float, rounded: bool = False) -> Cells:
        """The cells within a radius of a rectangle, or of a side that is given as a flat one."""
        first, second, third, fourth = corners
        run = second - first
        if abs(run.real) > _STRAIGHT and abs(run.imag) > _STRAIGHT:
            ahead, aside = unit(run) * radius * (1 + 1j), unit(run) * radius * (1 - 1j)
            return self.polygon([first - ahead, second + aside, third + ahead, fourth - aside])
        left, right = (first.real, third.real) if first.real < third.real else (third.real, first.real)
        near, far = (first.imag, third.imag) if first.imag < third.imag else (third.imag, first.imag)
        cells = 0
        for x, y in _ROUND_CORNERS if rounded else _SQUARE_CORNERS:
            cells |= self.box(left - x * radius, right + x * radius, near - y * radius, far + y * radius)
        return cells

    def spread(self, start: Cells, free: Cells, targets: list[Cells] | None = None) -> Cells:
        """The free cells that can be walked to from some. With targets, it stops once it has touched them all."""
        reached, columns = start & free, self.columns
        lefts, ups = self._runs(free, 1), self._runs(free, columns)
        while True:
            before = reached
            reached |= ((reached + free) ^ free) & free  # the carry runs along each row
            for step, run in lefts:
                reached |= (reached >> step) & run
            for step, run in ups:
                reached |= ((reached & run) << step) | ((reached >> step) & run)
            if reached == before or (targets is not None and all(reached & target for target in targets)):
                return reached

    def shrunk(self, cells: Cells, width: float, depth: float) -> Cells:
        """Those that are the middle of a box of that size which lies within them."""
        for step, length in ((1, width), (self.columns, depth)):
            count, done = math.ceil(length / self.cell), 1
            while done < count and cells:
                more = min(done, count - done)
                cells &= cells >> more * step
                done += more
            cells <<= (count - 1) // 2 * step
        return cells

    def heart(self, cells: Cells) -> complex:
        """The point that lies deepest within some cells."""
        size = 2 * self.cell
        while self.shrunk(cells, 2 * size, 2 * size):
            size *= 2
        while size > self.cell:
            cells = self.shrunk(cells, size + self.cell / 2, size + self.cell / 2) or cells
            size /= 2
        first, last = self.ends(cells)
        middle = (first + last) / 2
        return middle if self.holds(cells, middle) else last

    def ends(self, cells: Cells) -> tuple[complex, complex]:
        """The middles of the first and the last of some cells."""
        return self._middle((cells & -cells).bit_length() - 1), self._middle(cells.bit_length() - 1)

    def holds(self, cells: Cells, point: complex) -> bool:
        place = (point - self.origin) / self.cell
        column, row = round(place.real), round(place.imag)
        return 0 <= column < self.columns and row >= 0 and bool(cells >> row * self.columns + column & 1)

    def nearest(self, cells: Cells, point: complex) -> complex:
        """A point itself if it lies in some cells, else the middle of the nearest. There must be one."""
        if self.holds(cells, point):
            return point
        reach = self.cell
        while not (near := cells & self.around([point] * 4, reach)):
            reach += self.cell + reach / 8
        return min(self._middles(near), key=lambda middle: abs(middle - point))

    def _middles(self, cells: Cells) -> Iterator[complex]:
        while cells:
            number = cells.bit_length() - 1
            yield self._middle(number)
            cells ^= 1 << number

    def _middle(self, number: int) -> complex:
        row, column = divmod(number, self.columns)
        return self.origin + complex(column, row) * self.cell

    def _y(self, row: float) -> float:
        return self.origin.imag + row * self.cell

    @staticmethod
    def _runs(free: Cells, step: int) -> list[tuple[int, Cells]]:
        """For steps that double: the cells from which the whole of such a step is free."""
        runs = []
        run = free & free >> step
        while run:
            runs.append((step, run))
            run &= run >> step
            step *= 2
        return runs
