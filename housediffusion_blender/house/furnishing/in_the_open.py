"""The places away from the walls: in the middle of the free floor, anywhere on it, or in rows."""

import math
import random
from collections.abc import Iterator

from ...catalog.props import Prop
from ...plan.geometry.loops import Loop, bounds
from .companions import extent
from .floor import Floor
from .stock import Stock
from .zones import DOOR, RUG, WALL, Placed, footprint

_AROUND = 0.3  # the least free floor round a group in the middle
_TRIES = 14  # of points for a scattered prop
_BAY = 4.5  # from pillar to pillar, about
_NARROWEST_WITH_PILLARS = 6.5
_PASSABLE = 0.65  # a gap between rows that is at least this is an aisle, and as wide as a way
_MOST_IN_ROWS = 160
_BEHIND_A_CAR = 0.1


def places_in_the_middle(floor: Floor, stock: Stock, prop: Prop) -> Iterator[Placed]:
    """In the heart of the open floor, and lengthwise if it can be. Then off to its ends."""
    low, high = extent(prop, stock)
    grid = floor.grid
    free = floor.open_cells(WALL | DOOR | RUG) if prop.is_flat else floor.open_cells()
    clear = 0.0 if prop.is_flat else prop.clear if floor.tight else max(prop.clear, _AROUND)
    deep, wide = (high - low).real + 2 * clear, (high - low).imag + 2 * clear
    is_lengthwise = (wide >= deep) == (grid.columns >= grid.rows)
    later = []
    for axis in (1j, 1) if is_lengthwise else (1, 1j):
        cells = grid.shrunk(free, *((wide, deep) if axis == 1j else (deep, wide)))
        if cells:
            heart = grid.heart(cells)
            facing = axis if ((heart - floor.entry) / axis).real > 0 else -axis  # so its user looks at the door
            shift = facing * (low + high) / 2
            yield Placed(prop, heart - shift, facing)
            later += [Placed(prop, end - shift, facing) for end in grid.ends(cells)]
    yield from later


def floor_around(placed: Placed, stock: Stock) -> Loop:
    """What a group in the middle covers, with the free floor round it."""
    low, high = extent(placed.prop, stock)
    clear = 2 * max(placed.prop.clear, _AROUND)
    middle = placed.centre + placed.facing * (low + high) / 2
    return footprint(middle, placed.facing, (high - low).imag + clear, (high - low).real + clear)


def scattered_places(floor: Floor, stock: Stock, prop: Prop, chance: random.Random) -> Iterator[Placed]:
    """Each with a way all round it."""
    grid, free = floor.grid, floor.open_cells()
    room = 2 * max(floor.way, 2 * floor.radius)
    sizes = prop.width + room, prop.depth + room
    facing = chance.choice((1, 1j, -1, -1j))
    cells = grid.shrunk(free, *(sizes if facing.imag else sizes[::-1]))
    if not cells:
        return
    for _ in range(_TRIES):
        point = grid.origin + complex(chance.random() * grid.columns, chance.random() * grid.rows) * grid.cell
        if grid.holds(cells, point):
            yield Placed(prop, point, facing)
    yield Placed(prop, grid.heart(cells), facing)


def places_in_rows(floor: Floor, stock: Stock, prop: Prop, density: float) -> list[list[Placed]]:
    """A lattice over the room, in blocks that stand or fall together. Seats look at the room's focus."""
    crosswise = 1j if floor.grid.columns >= floor.grid.rows else 1
    facing = -floor.focus.facing if floor.focus else crosswise
    low, high = extent(prop, stock)
    near, far = bounds([point / facing for point in floor.site.outline])
    aisle = floor.way + 2 * floor.grid.cell
    looseness = max(1 / math.sqrt(max(density, 0.25)), 1.0)
    across, along = (looseness * (max(gap, aisle) if gap >= _PASSABLE * stock.across else gap) for gap in prop.gaps)
    width, depth = (high - low).imag, (high - low).real
    head = _head_room(floor, facing, far.real) if floor.focus else aisle
    abreast = max(min(prop.abreast, int(((far - near).imag - 2 * aisle) / width)), 1)
    columns = _spaced(near.imag, far.imag, abreast * width, across, across / 4 if floor.focus else aisle)
    rows = _spaced(near.real + aisle, far.real - head, depth, along, 0.0)
    if floor.focus:
        rows = [row + far.real - head - depth / 2 - rows[-1] for row in reversed(rows)]
    thinning = math.ceil(math.sqrt(len(rows) * len(columns) * abreast / _MOST_IN_ROWS)) or 1
    offsets = [(number - (abreast - 1) / 2) * width for number in range(abreast)]
    return [
        [Placed(prop, facing * (complex(row, column + offset) - (low + high) / 2), facing) for offset in offsets]
        for row in rows[::thinning]
        for column in columns[::thinning]
    ]


def places_of_columns(floor: Floor, prop: Prop, across: float) -> list[list[Placed]]:
    """In even bays, with a nave down the middle."""
    low, high = bounds(list(floor.site.outline))
    size, bay = high - low, max(_BAY * across, 2.5 * floor.way)
    if min(size.real, size.imag) < _NARROWEST_WITH_PILLARS / _BAY * bay:
        return []
    bay = max(bay, math.sqrt(size.real * size.imag / _MOST_IN_ROWS))

    def lines(length: float, is_short_side: bool) -> list[float]:
        bays = max(round(length / bay), 3)
        if is_short_side and bays < 5:
            return [length / 4, 3 * length / 4]
        bays += is_short_side and not bays % 2
        return [length * number / bays for number in range(1, bays)]

    xs, ys = lines(size.real, size.real < size.imag), lines(size.imag, size.real >= size.imag)
    return [[Placed(prop, low + complex(x, y), 1j)] for x in xs for y in ys]


def places_in_bays(floor: Floor, prop: Prop) -> Iterator[Placed]:
    """Nose first, straight in from the widest door; or else lengthwise wherever there is room."""
    grid, free = floor.grid, floor.open_cells()
    start, end = max(floor.site.doorways, key=lambda door: abs(door[1] - door[0]), default=(0j, 1 + 0j))
    inwards = 1j * (end - start)
    axis = (
        complex(math.copysign(1, inwards.real))
        if abs(inwards.real) > abs(inwards.imag)
        else math.copysign(1, inwards.imag) * 1j
    )
    for facing in (axis, axis * 1j):
        sizes = prop.width + 2 * _AROUND, prop.depth + _BEHIND_A_CAR
        if cells := grid.shrunk(free, *(sizes if facing.imag else sizes[::-1])):
            lanes = max(int(abs(end - start) / sizes[0]), 1)
            mouths = (start + (end - start) * (lane + 0.5) / lanes for lane in range(lanes))
            aims = [mouth + facing * (prop.depth / 2 + floor.way) for mouth in mouths]
            nearest = sorted((grid.nearest(cells, aim) for aim in aims), key=lambda at: min(abs(at - a) for a in aims))
            for point in (*nearest, grid.heart(cells), *grid.ends(cells)):
                yield Placed(prop, point, facing)


def _head_room(floor: Floor, facing: complex, far: float) -> float:
    """From the wall that the seats look at to the first row."""
    assert floor.focus
    group = next(zone.group for zone in floor.zones if zone.corners == floor.focus.corners)
    corners = [corner for zone in floor.zones if zone.group == group for corner in zone.corners]
    return far - min((corner / facing).real for corner in corners)


def _spaced(start: float, end: float, size: float, gap: float, margin: float) -> list[float]:
    """The middles of as many as fit between two ends, centred."""
    count = max(int((end - start - 2 * margin + gap) / (size + gap)), 0)
    return [(start + end) / 2 + (number - (count - 1) / 2) * (size + gap) for number in range(count)]
