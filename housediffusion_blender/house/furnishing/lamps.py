"""Where a room's lamps hang."""

import math

from ...plan.geometry.loops import bounds
from .floor import Floor

_SPACING = 5.0  # from lamp to lamp under a usual ceiling, at most
_SPACING_TO_HEIGHT = 1.7  # under a high one
_MOST = 16
_SMALLEST_SHARE = 0.2  # of a bay that lies in the room, for it to get a lamp of its own
_OFF_THE_WALLS = 0.7  # the side of the free square that a lamp hangs in


def lamp_points(floor: Floor) -> list[complex]:
    """One in each bay of an even grid, as deep in the room as that bay lets it be, and over no stair."""
    site, grid = floor.site, floor.grid
    low, high = bounds(list(site.outline))
    size = high - low
    spacing = max(_SPACING * site.player_height / 1.75, _SPACING_TO_HEIGHT * site.ceiling, math.sqrt(site.area / _MOST))
    columns, rows = (max(math.ceil(length / spacing - 0.1), 1) for length in (size.real, size.imag))
    if columns == rows == 1 and len(site.outline) == 4 and not site.stairs:
        return [sum(site.outline) / 4]
    ceiling = floor.inside
    for base in site.stairs:
        ceiling &= ~grid.around(list(base), 0.0)
    ceiling = grid.shrunk(ceiling, _OFF_THE_WALLS, _OFF_THE_WALLS) or ceiling or floor.inside
    bay = complex(size.real / columns, size.imag / rows)
    bays = []
    for x, y in ((low.real + i * bay.real, low.imag + j * bay.imag) for i in range(columns) for j in range(rows)):
        if cells := ceiling & grid.box(x, x + bay.real, y, y + bay.imag):
            bays.append((cells, complex(x, y) + bay / 2))
    most = max((cells.bit_count() for cells, _ in bays), default=0)
    roomy = grid.shrunk(ceiling, min(bay.real, bay.imag) / 3, min(bay.real, bay.imag) / 3)
    return [
        middle if grid.holds(roomy, middle) else grid.heart(cells)
        for cells, middle in bays
        if cells.bit_count() >= _SMALLEST_SHARE * most
    ]
