"""The families of outline-first buildings: a body, and wings that join it."""

from collections.abc import Callable
from math import exp, log
from random import Random

from model_server.corpus import programmes
from model_server.corpus.blocks import CONTACT
from model_server.corpus.growing import place
from model_server.corpus.outlining import schemes
from model_server.corpus.outlining.lots import Box, Lot
from model_server.corpus.outlining.site import Role, Site, Space
from model_server.corpus.outlining.terraces import terraced_house
from model_server.corpus.outlining.units import NARROWEST, NARROWEST_MAIN, STAIR_DEPTHS, STAIR_WIDTH
from model_server.corpus.outlining.uses import draw_use
from model_server.floorplan.layout import LATTICE, OUTSIDE

CLEARANCE = 14  # cells between a wing and any part but its own
TRIES = 12
ROW_USES = {"hotel": 5.0, "hostel": 2, "office": 3, "school": 2, "cells": 1.5, "flats": 2.5, "house": 1, "mixed": 4}


def hall_building(rng: Random) -> Site:
    """A shop, a barn or an open-plan house: a hall with rooms in it and against it."""
    site = Site(rng, draw_use(rng.choices(("mixed", "house", "cells", "office"), (14, 2, 1, 1))[0], rng))
    area = _between(rng, 90, 330) if site.chance(0.82) else _between(rng, 330, 1200)
    body = _body(site, area / LATTICE**2, _between(rng, 1, 2.1))
    host = schemes.hall(site, body, rng.choice((2, 2, 3, 3, 4, 5)))
    for _ in range(rng.choices(range(5), (30, 30, 20, 12, 8))[0]):
        form = site.pick({"hall": 3, "annex": 4, "spine": 1.3, "cuts": 1.5})
        if form == "spine":
            _spine_wing(site, rng.randint(2, 4))
            continue
        width = round(min(body.width, body.depth) * rng.uniform(0.25, 0.8))
        wing = _wing(site, max(width, NARROWEST), rng.randint(NARROWEST, 16 if form == "annex" else 36))
        if wing and form == "annex":
            site.bands.append(wing)
        elif wing and form == "cuts":
            schemes.cuts(site, wing, passages=0.1)
        elif wing:
            open_to_it = not any(band.box.overlaps(wing.facing(1).box) for band in site.bands)
            added = schemes.hall(site, wing, rng.choice((0, 0, 1, 2)))
            if open_to_it and site.spaces_under(wing.facing(1)) == [host]:
                site.merge(host, added)
    return site


def row_building(rng: Random) -> Site:
    """A hotel, a school or a block of flats: corridors with rows of like rooms, and perhaps a lobby."""
    site = Site(rng, draw_use(rng.choices(list(ROW_USES), list(ROW_USES.values()))[0], rng))
    use = site.use
    most_bays = 3.5 if use.name == "flats" else 9
    if site.chance(0.3):
        across = 2 * use.depth + use.passage
        schemes.hall(site, _body(site, across**2 * rng.uniform(0.5, 1.1), _between(rng, 1, 1.5)), rng.randint(0, 2))
        wings = rng.choice((1, 1, 2, 2, 3))
    else:
        body, offset = _section(site)
        body = body._replace(depth=use.bay * round(_between(rng, 1.8, 1.5 * most_bays)))
        site.parts.append(body)
        schemes.spine(site, body, offset)
        wings = rng.choices(range(4), (7, 6, 4, 2))[0]
        if site.chance(0.3):  # a lobby takes the place of a bay or two, or stands at the end
            _lobby(site, body)
    for _ in range(wings):
        _spine_wing(site, round(_between(rng, 1.5, 0.7 * most_bays)))
    if site.bands and site.chance(0.25):
        _stairs_at_the_ends(site)
    return site


def ring_building(rng: Random) -> Site:
    """A cloister, a keep or an office floor: a ring of corridor around a courtyard or a core."""
    site = Site(rng, draw_use(rng.choice(("office", "hostel", "hotel", "house", "house", "level", "mixed")), rng))
    around = 2 * (site.use.depth + site.use.passage)
    body = Lot.of(Box(0, 0, around + round(_between(rng, 16, 80)), around + round(_between(rng, 14, 40))))
    site.parts.append(body)
    schemes.ring(site, body)
    return site


def chambered_building(rng: Random) -> Site:
    """A dungeon or a warren of offices: rooms that open into each other."""
    site = Site(rng, draw_use(rng.choice(("level", "level", "mixed")), rng))
    rooms = _between(rng, 5, 60) if site.chance(0.94) else rng.uniform(55, 85)
    wings = rng.choices(range(5), (3, 3, 3, 2, 1))[0]
    body = _body(site, rooms * site.use.bay * site.use.depth / (1 + wings / 5), _between(rng, 1, 2.2))
    in_grid = site.use.name == "level" and site.chance(0.5)
    passages = rng.choice((0, 0, 0.15, 0.4))
    for _ in range(wings):
        size = min(body.width, body.depth)
        width, depth = (max(round(size * rng.uniform(*shares)), site.use.bay) for shares in ((0.3, 0.8), (0.2, 0.55)))
        _wing(site, width, depth)
    for part in site.parts:
        if in_grid:
            schemes.grid(site, part)
        else:
            schemes.cuts(site, part, passages)
    if site.use.name == "mixed":
        _sprawling_hall(site, rng.randint(0, max(len(site.painted) // 3, 1)))
    for _ in range(rng.randint(0, len(site.painted) // 10)):
        _sprawling_hall(site, 1, Role.MAIN)
    return site


def compound_building(rng: Random) -> Site:
    """A station, a clinic or a row of shops: large spaces side by side, each with small rooms of its own."""
    site = Site(rng, draw_use("mixed", rng))
    area = _between(rng, 110, 380) if site.chance(0.8) else _between(rng, 380, 1400)
    aspect = _between(rng, 1, 2.2) if site.chance(0.85) else _between(rng, 2.2, 9)
    body = _body(site, area / LATTICE**2, aspect)
    for _ in range(rng.choices(range(7), (4, 4, 3, 2, 1, 1, 0.5))[0]):
        width = round(body.depth * rng.uniform(0.25, 0.9))
        _wing(site, max(width, NARROWEST), round(_between(rng, NARROWEST, max(body.depth * 0.7, 12))))
    usual_area = body.area / _between(rng, 1.5, 6)
    for part in site.parts:
        schemes.compartments(site, part, usual_area)
    for _ in range(rng.choices(range(3), (5, 3, 1))[0]):
        _sprawling_hall(site, 1)
    return site


def winged_house(rng: Random) -> Site:
    """Day rooms in a rectangle, laid out for their programme, and wings of bedrooms."""
    site = Site(rng, draw_use("house", rng))
    placed = None
    while placed is None:
        programme = programmes.house(rng, wings=0, stairs=0.15)
        placed = None if "balcony" in programme.conditioning.types else place(programme, notches=0)
    boxes, rooms = placed
    names, hubs = programme.conditioning.types, ("entrance", "living_room")
    spaces = [Space(Role.HALL if name in hubs else Role.MAIN, (name,), settled=True) for name in names]
    site.painted = [(Box(*box), spaces[room]) for box, room in zip(boxes.tolist(), rooms, strict=True)]
    site.links = [(spaces[a], None if b == OUTSIDE else spaces[b], kind) for a, b, kind in programme.conditioning.links]
    site.parts.append(Lot.of(Box(*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())))
    if site.chance(0.55):
        _spine_wing(site, rng.choice((2, 2, 2, 3, 3)))
    else:
        for _ in range(rng.randint(2, 4)):
            _spine_wing(site, rng.randint(3, 7))
    return site


FAMILIES: dict[Callable[[Random], Site], float] = {
    hall_building: 21,
    compound_building: 25,
    row_building: 15,
    ring_building: 2,
    chambered_building: 24,
    winged_house: 16,
    terraced_house: 6,
}


def _between(rng: Random, low: float, high: float) -> float:
    """Small values are as well served as large ones."""
    return exp(rng.uniform(log(low), log(high)))


def _body(site: Site, area: float, aspect: float) -> Lot:
    depth = max(round((area / aspect) ** 0.5), NARROWEST_MAIN)
    site.parts.append(Lot.of(Box(0, 0, max(round(area / depth), depth), depth)))
    return site.parts[-1]


def _section(site: Site) -> tuple[Lot, int]:
    """A lot as wide as a corridor with its rows, and where the corridor lies in it."""
    use = site.use
    other = site.rng.choices((use.depth, 0, site.rng.randint(9, use.depth)), (7, 1.2, 1.5))[0]
    return Lot.of(Box(0, 0, use.depth + use.passage + other, 0)), site.rng.choice((use.depth, other))


def _lobby(site: Site, body: Lot) -> None:
    wishes = (site.pick({"entrance": 3, "room": 2, "living_room": 1}), "room")
    bands = [band for band in site.bands if band.width > 3 * site.use.bay]
    if not bands or site.chance(0.4):
        site.parts.append(body.facing(site.use.depth))
        site.paint(site.parts[-1], Space(Role.HALL, wishes))
        return
    band = site.rng.choice(bands)
    start = site.use.bay * site.rng.randrange(band.width // site.use.bay - 1)
    end = start + site.use.bay * site.rng.randint(1, 2)
    site.paint(_taken_from(site, band, start, end), Space(Role.HALL, wishes))


def _stairs_at_the_ends(site: Site) -> None:
    long = [band for band in site.bands if band.width > 2 * site.use.bay and band.depth in STAIR_DEPTHS]
    for band, at_start in zip(long[:1] + long[1:][-1:], (True, False), strict=False):
        start = 0 if at_start else band.width - STAIR_WIDTH
        site.paint(_taken_from(site, band, start, start + STAIR_WIDTH), Space(Role.SMALL, ("stairs",)))


def _wing(site: Site, width: int, depth: int, suits: Callable[[Lot], bool] = lambda wing: True) -> Lot | None:
    """A new part against an earlier one: flush with one of its ends, or centred on it."""
    for _ in range(TRIES):
        host = site.rng.choice(site.parts[:1] * 2 + site.parts)
        side = host.turned(site.rng.randrange(4))
        side = side.mirrored() if site.chance(0.5) else side
        spare = side.width - width
        if spare < -NARROWEST // 2:
            continue
        start = spare // 2 if spare >= 2 * NARROWEST and site.chance(0.3) else 0
        wing = side.facing(depth).columns(start, start + width if spare >= NARROWEST else side.width)
        crowded = any(wing.box.overlaps(part.box, CLEARANCE) for part in site.parts if part is not host)
        if not crowded and suits(wing):
            site.parts.append(wing)
            return wing
    return None


def _spine_wing(site: Site, bays: int) -> None:
    """A wing whose corridor reaches a hub of the building, through a row of its rooms if need be."""
    section, offset = _section(site)
    passage = site.use.passage

    def mouth_of(wing: Lot) -> Lot:
        start = wing.width - passage if offset == section.width - passage else offset
        return wing.facing(1).columns(start, start + passage)

    def row_behind(mouth: Lot) -> Lot | None:
        return next((band for band in site.bands if band.box.overlaps(mouth.box)), None)

    def reaches_a_hub(wing: Lot) -> bool:
        mouth = mouth_of(wing)
        if band := row_behind(mouth):
            start, end = band.span_of(mouth.box)
            return band.inwards == wing.inwards and start >= 0 and end <= band.width
        cells = [site.spaces_under(mouth.columns(k, k + 1))[:1] for k in range(passage)]
        return sum(space.is_hub for cell in cells for space in cell) >= CONTACT

    wing = _wing(site, section.width, round(bays * site.use.bay * site.rng.uniform(1, 1.15)), reaches_a_hub)
    if wing is None:
        return
    mouth = mouth_of(wing)
    corridor = schemes.spine(site, wing, wing.span_of(mouth.box)[0])
    if band := row_behind(mouth):
        first = site.spaces_under(corridor.rows(0, 1))[0]
        site.paint(_taken_from(site, band, *band.span_of(mouth.box)), first)
        behind = site.spaces_under(mouth.rows(band.depth, band.depth + 1))[:1]
        if behind and behind[0].role is Role.PASSAGE and site.chance(0.5):
            site.merge(behind[0], first)


def _taken_from(site: Site, band: Lot, start: int, end: int) -> Lot:
    """A stretch of a band, with any rest that is too short for a room."""
    start = start if start >= NARROWEST else 0
    end = end if band.width - end >= NARROWEST else band.width
    site.bands.remove(band)
    site.bands += [rest for rest in (band.columns(0, start), band.columns(end, band.width)) if rest.width]
    return band.columns(start, end)


def _sprawling_hall(site: Site, merges: int, role: Role = Role.HALL) -> None:
    """Join some neighbouring chambers into one."""
    box, first = site.rng.choice(site.painted)
    for _ in range(merges):
        side = Lot.of(box).turned(site.rng.randrange(4))
        for other in site.spaces_under(side.facing(1).columns(CONTACT, side.width - CONTACT))[:1]:
            site.merge(first, other)
            if first.role is Role.MAIN:
                first.role = role
        box = site.rng.choice([box for box, space in site.painted if space is first])
