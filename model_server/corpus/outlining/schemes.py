"""Ways to divide a body or a wing, whose front is where it joins the rest."""

from itertools import pairwise

from model_server.corpus.blocks import CONTACT
from model_server.corpus.outlining.lots import Lot
from model_server.corpus.outlining.site import Role, Site, Space
from model_server.corpus.outlining.units import NARROWEST, NARROWEST_MAIN
from model_server.floorplan.layout import LATTICE

CORRIDOR = ("corridor",)
SEGMENT = 36  # cells; a long corridor may be cut into rooms of about this length, or a few times it
NEAR = 4  # a cut this near an earlier one takes its line


def spine(site: Site, part: Lot, offset: int) -> Lot:
    """Rows along a corridor, which runs inwards at a distance from the part's side. Returns the corridor."""
    passage, length = site.use.passage, part.depth
    ending = site.pick({"outer wall": 3, "room": 2, "small": 2})
    widest_end = 2 * site.use.depth if site.use.name == "house" else 2.7 * site.use.depth + passage
    if ending == "room" and length > 2 * site.use.depth and part.width < widest_end:
        length -= max(site.use.depth, part.width // 3 + 1)
        site.bands.append(part.rows(length, part.depth))
    corridor = part.columns(offset, offset + passage).rows(0, length)
    for side in (1, 3):
        depth = part.width - offset - passage if side == 1 else offset
        if depth:
            site.bands.append(corridor.turned(side).facing(depth))
    closet = min(site.use.bay - CONTACT - 1, 2 * passage)
    if ending == "small" and NARROWEST <= closet < length / 2 and site.use.units.keys() == {"plain"}:
        site.paint(corridor.rows(length - closet, length), Space(Role.SMALL, ("storage", "bathroom")))
        corridor = corridor.rows(0, length - closet)
    _paint_corridor(site, corridor)
    return corridor


def _paint_corridor(site: Site, corridor: Lot) -> None:
    wishes = ("room",) if corridor.width >= 10 and site.chance(0.5) else CORRIDOR
    count = 1 if site.chance(0.45) else max(round(corridor.depth / SEGMENT / site.rng.uniform(0.8, 2)), 1)
    for start, end in pairwise(round(k * corridor.depth / count) for k in range(count + 1)):
        site.paint(corridor.rows(start, end), Space(Role.PASSAGE, wishes))


def hall(site: Site, part: Lot, bands: int) -> Space:
    """A hall that is what remains once bands of rooms line its sides."""
    rng, free = site.rng, part
    wishes = {"room": 7.0, "living_room": 2, "corridor": 0.5, "entrance": 0.5, "dining_room": 0.3}
    space = site.paint(part, Space(Role.HALL, (site.pick(wishes), "room")))
    placed: list[Lot] = []
    for _ in range(3 * bands):  # some tries find no space
        side = free.turned(rng.randrange(4))
        side = side.mirrored() if site.chance(0.5) else side
        depth = round(site.use.depth * rng.lognormvariate(0, site.use.variety / 2))
        depth = max(min(depth, side.depth - NARROWEST, round(0.6 * side.depth)), NARROWEST)
        start, end = _band_span(site, side.width)
        band = side.columns(start, end).rows(0, depth).turned(2)
        blocked = any(band.box.overlaps(other.box, NARROWEST) for other in placed)
        if blocked or side.depth - depth < NARROWEST:
            continue
        if end - start == side.width:
            free = side.rows(depth, side.depth)
        else:
            placed.append(band)
        site.bands.append(band)
        if (bands := bands - 1) == 0:
            break
    return space


def _band_span(site: Site, width: int) -> tuple[int, int]:
    """A whole side, a stretch from one corner, or one that stands out into the hall."""
    form = site.pick({"whole": 4, "corner": 5, "middle": 1})
    if form == "whole" or width < 3 * NARROWEST + 2:
        return 0, width
    if form == "corner":
        return 0, site.rng.randint(max(NARROWEST, width // 5), width - NARROWEST)
    start = site.rng.randint(NARROWEST, width - 2 * NARROWEST)
    return start, site.rng.randint(start + NARROWEST, width - NARROWEST)


def ring(site: Site, part: Lot) -> None:
    """Rows around a ring of corridor, which goes round a courtyard, a hall or more rows."""
    inner = part
    for quarters in (0, 2, 1, 2):
        inner = inner.turned(quarters)
        if site.chance(0.9):
            site.bands.append(inner.rows(0, site.use.depth).turned(2))
            inner = inner.rows(site.use.depth, inner.depth)
    # A room has no hole, so the ring is at least two rooms.
    corridor = Space(Role.PASSAGE, CORRIDOR)
    for side in range(4):
        if side == 2 or site.chance(0.5):
            corridor = Space(Role.PASSAGE, CORRIDOR)
        site.paint(inner.rows(0, site.use.passage), corridor)
        inner = inner.rows(site.use.passage, inner.depth).turned()
    core = site.pick({"yard": 5, "hall": 2, "rows": 3})
    if core == "rows":
        inner = inner if inner.width > inner.depth else inner.turned()
        middle = inner.depth // 2 if inner.depth > 2 * NARROWEST_MAIN else inner.depth
        site.bands += [
            band for band in (inner.rows(0, middle), inner.rows(middle, inner.depth).turned(2)) if band.depth
        ]
    else:
        site.paint(inner, Space(Role.YARD, ("courtyard",)) if core == "yard" else Space(Role.MAIN, ("room",)))


def grid(site: Site, part: Lot) -> None:
    """Chambers in rows and columns."""
    rows = _even_cuts(site, part.depth)
    columns = _even_cuts(site, part.width)
    staggered = site.chance(0.5)
    for near, far in pairwise(rows):
        for start, end in pairwise(_even_cuts(site, part.width) if staggered else columns):
            site.paint(part.rows(near, far).columns(start, end), Space(Role.MAIN, site.use.wishes))


def _even_cuts(site: Site, length: int) -> list[int]:
    count = max(round(length / site.use.bay * site.rng.uniform(0.85, 1.15)), 1)
    play = length / count * site.use.variety
    inner = (round(k * length / count + site.rng.uniform(-play, play)) for k in range(1, count))
    return [0, *inner, length]


def cuts(site: Site, part: Lot, passages: float) -> None:
    """Cut in two again and again. With some odds a cut is as wide as a passage."""
    use, rng = site.use, site.rng
    lot = part if part.width * rng.uniform(0.8, 1.25) > part.depth else part.turned()
    wanted = use.bay * use.depth * rng.lognormvariate(0, 2 * use.variety)
    least = NARROWEST_MAIN if use.wishes else NARROWEST
    if lot.width < 2 * least or (lot.area < 1.4 * wanted and lot.width < 2.2 * lot.depth):
        if use.wishes and lot.area * LATTICE**2 < 14 and site.chance(0.5):
            site.paint(lot, Space(Role.MAIN, ("storage",)))
        else:
            site.paint(lot, Space(Role.MAIN, use.wishes))
        return
    gap = use.passage if lot.width >= 2 * least + use.passage and lot.depth < 60 and site.chance(passages) else 0
    cut = _in_line(site, lot, round((lot.width - gap) * rng.uniform(0.3, 0.7)))
    cut = min(max(cut, least), lot.width - gap - least)
    if gap:
        site.paint(lot.columns(cut, cut + gap), Space(Role.PASSAGE, CORRIDOR))
    cuts(site, lot.columns(0, cut), passages)
    cuts(site, lot.columns(cut + gap, lot.width), passages)


def compartments(site: Site, part: Lot, usual_area: float) -> None:
    """Cut into a few large spaces of unlike sizes, and divide each in its own way."""
    rng = site.rng
    lot = part if part.width * rng.uniform(0.7, 1.4) > part.depth else part.turned()
    if lot.area > usual_area * rng.lognormvariate(0.3, 0.6) and lot.width >= 2 * NARROWEST_MAIN:
        cut = _in_line(site, lot, round(lot.width * rng.uniform(0.15, 0.85)))
        cut = min(max(cut, NARROWEST), lot.width - NARROWEST)
        compartments(site, lot.columns(0, cut), usual_area)
        compartments(site, lot.columns(cut, lot.width), usual_area)
        return
    lot = lot if lot.width < lot.depth else lot.turned()
    form = site.pick({"room": 3, "hall": 4, "rows": 1.5, "cuts": 1})
    beside = lot.width - site.use.passage
    if lot.depth > 3 * lot.width and lot.width < 2 * site.use.passage:
        site.paint(lot, Space(Role.PASSAGE, CORRIDOR))
    elif form == "rows" and NARROWEST <= beside <= 2.5 * site.use.depth:
        spine(site, lot, beside // 2 if beside >= 2 * NARROWEST and site.chance(0.7) else 0)
    elif form == "cuts":
        cuts(site, lot, passages=0.15)
    elif form == "hall" and lot.width >= 2 * NARROWEST_MAIN:
        hall(site, lot, rng.randint(1, 2))
    else:
        site.paint(lot, Space(Role.MAIN, ("room",)))


def _in_line(site: Site, lot: Lot, cut: int) -> int:
    around = lot.box
    lines = [line for box, _ in site.painted if box.overlaps(around, 1) for line in lot.span_of(box)]
    nearest = min(lines, key=lambda line: abs(line - cut), default=cut)
    return nearest if abs(nearest - cut) <= NEAR else cut
