"""Rows of rooms. A band is cut into bays, and each bay holds a unit: a room with the small rooms that serve it."""

from collections.abc import Callable
from itertools import pairwise

from model_server.corpus.blocks import CONTACT
from model_server.corpus.outlining.lots import Lot
from model_server.corpus.outlining.site import Role, Site, Space

# In lattice cells.
NARROWEST, NARROWEST_MAIN = 6, 10
WET_WIDTH, WET_DEPTH, STRIP = 8, 9, 7
STAIR_WIDTH, STAIR_DEPTHS = 10, range(18, 29)
GARAGE_WIDTHS, GARAGE_DEPTHS = range(14, 28), range(21, 30)
WET, DRY = ("bathroom", "storage"), ("storage", "utility")


def fill_band(site: Site, band: Lot) -> None:
    """Neighbours are mirrored, so that their wet rooms share a wall."""
    bays = _bays(site, band)
    first_mirrored = site.rng.randrange(2)
    for number, (bay, serves) in enumerate(bays):
        lot = bay.mirrored() if number % 2 == first_mirrored else bay
        unit = _service if serves else _UNITS[site.pick(site.use.units)]
        unit(site, lot)


def _bays(site: Site, band: Lot) -> list[tuple[Lot, bool]]:
    """Each bay, and whether it is for a service room. The first and the last reach the hub that the band faces."""
    use, rng = site.use, site.rng
    bay = use.bay + STRIP * use.units.get("strip", 0) / sum(use.units.values())
    widths: list[float] = []
    serves: list[bool] = []
    while not widths or sum(widths) + bay / 2 < band.width:
        serves.append(band.width > 2 * STAIR_WIDTH and site.chance(use.services))
        widths.append(STAIR_WIDTH if serves[-1] else max(bay * rng.lognormvariate(0, use.variety), NARROWEST))
    flexible = sum(width for width, fixed in zip(widths, serves, strict=True) if not fixed)
    stretch = 1 + (band.width - sum(widths)) / max(flexible, 1)
    widths = [width if fixed else round(width * stretch) for width, fixed in zip(widths, serves, strict=True)]

    start, end = _frontage(site, band)
    cuts, kinds, reached = [0], [], 0
    for width, fixed in zip(widths[:-1], serves, strict=False):
        reached += int(width)
        if max(start + CONTACT, cuts[-1] + NARROWEST) <= reached <= min(end - CONTACT, band.width - NARROWEST):
            kinds.append(fixed and reached - cuts[-1] == width)
            cuts.append(reached)
    kinds.append(serves[-1] and band.width - cuts[-1] < 1.5 * STAIR_WIDTH)
    cuts.append(band.width)
    return [(band.columns(*span), kind) for span, kind in zip(pairwise(cuts), kinds, strict=True)]


def _frontage(site: Site, band: Lot) -> tuple[int, int]:
    before = band.facing(1).box
    spans = [band.span_of(box) for box, space in site.painted if space.is_hub and box.overlaps(before)]
    if not spans:
        return 0, band.width
    return min(start for start, _ in spans), max(end for _, end in spans)


def _plain(site: Site, lot: Lot) -> Space:
    wishes = site.use.wishes
    if not wishes and lot.width in GARAGE_WIDTHS and lot.depth in GARAGE_DEPTHS and site.chance(0.12):
        wishes = ("garage",)
    main = site.paint(lot, Space(Role.MAIN, wishes))
    if lot.depth > 2.4 * lot.width:  # too thin for one room
        site.paint(lot.rows(lot.depth // 2, lot.depth), Space(Role.SMALL, DRY, main))
    return main


def _small(site: Site, lot: Lot, wishes: tuple[str, ...], parent: Space | None) -> None:
    """In a building of no set use, a small room is of any type."""
    site.paint(lot, Space(Role.SMALL, wishes if site.use.wishes else (), parent))


def _corner(site: Site, lot: Lot) -> None:
    """A bathroom in a corner by the door, which leaves an L."""
    main = _plain(site, lot)
    width = min(WET_WIDTH, lot.width - NARROWEST)
    if width >= NARROWEST and lot.depth >= WET_DEPTH + NARROWEST_MAIN:
        side = lot if site.use.wishes or site.chance(0.5) else lot.turned(2)
        _small(site, side.columns(0, width).rows(0, WET_DEPTH), WET, main)
        if lot.width >= width + 2 * NARROWEST and site.chance(0.4):
            _small(site, side.columns(width, width + NARROWEST).rows(0, WET_DEPTH), DRY, main)


def _strip(site: Site, lot: Lot) -> None:
    """Two small rooms down one side. The front one may open from the corridor."""
    if lot.width < STRIP + NARROWEST_MAIN or lot.depth < 2 * NARROWEST:
        _plain(site, lot)
        return
    main = _plain(site, lot.columns(STRIP, lot.width))
    strip, cut = lot.columns(0, STRIP), max(round(lot.depth * site.rng.uniform(0.35, 0.5)), NARROWEST)
    _small(site, strip.rows(cut, lot.depth), WET, main)
    if site.chance(0.3):
        site.paint(strip.rows(0, cut), main)
    else:
        _small(site, strip.rows(0, cut), DRY, main if site.chance(0.7) else None)


def _back(site: Site, lot: Lot) -> None:
    """One to three rooms behind the first."""
    if lot.depth < NARROWEST + NARROWEST_MAIN:
        _plain(site, lot)
        return
    cut = site.rng.randint(max(NARROWEST_MAIN, lot.depth // 2 - 2), lot.depth - NARROWEST)
    main = _plain(site, lot.rows(0, cut))
    count = site.rng.randint(1, min(max(lot.width // STRIP, 1), 3))
    for start, end in pairwise(round(k * lot.width / count) for k in range(count + 1)):
        _small(site, lot.rows(cut, lot.depth).columns(start, end), WET, main)


def _flat(site: Site, lot: Lot) -> None:
    """A living room and a bedroom on the façade; a bathroom and a kitchen on the corridor."""
    bedroom_width, kitchen_width, wet_depth = 13, 11, 10
    if lot.width < 2 * bedroom_width + 1:
        _corner(site, lot)
        return
    living = site.paint(lot, Space(Role.MAIN, site.use.wishes))
    bedroom = Space(Role.SMALL, ("bedroom",), living)
    site.paint(lot.columns(0, bedroom_width).rows(wet_depth, lot.depth), bedroom)
    wet, kitchen = lot.rows(0, wet_depth), Space(Role.SMALL, ("kitchen",), living)
    if site.use.bay % 2:  # in half of all blocks the way in lies between the two
        site.paint(wet.columns(0, WET_WIDTH), Space(Role.SMALL, WET, living))
        site.paint(wet.mirrored().columns(0, kitchen_width), kitchen)
    else:
        site.paint(wet.columns(0, WET_WIDTH), Space(Role.SMALL, WET, bedroom))
        site.paint(wet.columns(WET_WIDTH, WET_WIDTH + kitchen_width), kitchen)


def _yard(site: Site, lot: Lot) -> None:
    site.paint(lot, Space(Role.YARD, ("courtyard",)))


def _service(site: Site, lot: Lot) -> None:
    if lot.depth in STAIR_DEPTHS and site.chance(0.15 if site.use.name == "house" else 0.45):
        site.paint(lot, Space(Role.SMALL, ("stairs",)))
        return
    front = Space(Role.SMALL, site.rng.choice((WET, WET, WET, DRY, ("utility", "storage"), ("kitchen",))))
    site.paint(lot, front)
    if lot.depth > 1.7 * lot.width:
        # The next room takes the rest, as an alcove or as a room of its own.
        back = lot.rows(lot.depth // 2, lot.depth)
        beside = [
            space
            for side in (1, 3)
            for space in site.spaces_under(back.turned(side).facing(1))[:1]
            if space.role is Role.MAIN
        ]
        host = beside[0] if beside else front
        site.paint(back, host if beside and site.chance(0.3) else Space(Role.SMALL, site.rng.choice((WET, DRY)), host))


_UNITS: dict[str, Callable[[Site, Lot], object]] = {
    "plain": _plain,
    "corner": _corner,
    "strip": _strip,
    "back": _back,
    "flat": _flat,
    "yard": _yard,
}
