"""Cupboards and cubicles: very small rooms, alone or in a row, cut from the corner of a larger one."""

from model_server.corpus.outlining.lots import Lot
from model_server.corpus.outlining.site import Role, Site, Space
from model_server.corpus.outlining.units import DRY, NARROWEST, WET

# In lattice cells.
WIDTHS, DEPTHS = (5, 6, 6, 6, 7, 9), (6, 6, 6, 7, 9)
IN_A_ROW = {1: 6.0, 2: 3, 3: 1.5, 4: 0.8, 6: 0.3}  # the odds of each number


def cut_cupboards(site: Site, rows: int) -> None:
    """Try for so many rows. Each keeps its room's way past it, or takes a whole side."""
    rng = site.rng
    for _ in range(rows):
        box, host = rng.choice(site.painted)
        side = Lot.of(box).turned(rng.randrange(4))
        side = side.mirrored() if site.chance(0.5) else side
        width, depth = rng.choice(WIDTHS), rng.choice(DEPTHS)
        count = min(rng.choices(list(IN_A_ROW), list(IN_A_ROW.values()))[0], side.width // width)
        length = count * width if side.width - count * width >= NARROWEST else side.width
        around = side.columns(0, min(length + NARROWEST, side.width)).rows(0, depth + NARROWEST)
        suits = host.role in (Role.MAIN, Role.HALL) and count and side.depth >= around.depth
        if not suits or not site.is_all_of(around, host) or length > 2 * count * width:
            continue
        wishes = rng.choice((WET, DRY, DRY) if count < 3 else (WET, WET, DRY))
        for number in range(count):
            cell = side.columns(number * length // count, (number + 1) * length // count).rows(0, depth)
            site.paint(cell, Space(Role.SMALL, wishes, host if site.chance(0.85) else None))
