"""One storey of a terraced house: rooms at its front and its back, and between them those that need no window."""

from random import Random

from model_server.corpus.outlining.lots import Box, Lot
from model_server.corpus.outlining.site import Role, Site, Space
from model_server.corpus.outlining.units import DRY, NARROWEST, STAIR_WIDTH, WET
from model_server.corpus.outlining.uses import draw_use

FRONT_ROOM, BACK_ROOM = ("living_room", "room", "study"), ("kitchen", "dining_room", "living_room")
DAY_ROOM, NIGHT_ROOM = ("dining_room", "study", "utility", "storage"), ("bedroom", "study", "bathroom")


def terraced_house(rng: Random) -> Site:
    site = Site(rng, draw_use("house", rng), entered=[])
    front, middle, back = rng.randint(14, 24), rng.randint(12, 24), rng.randint(12, 22)
    body = Lot.of(Box(0, 0, rng.randint(18, 38), front + middle + back))
    site.parts.append(body)
    by_day = site.chance(0.55)
    hall = Space(Role.HALL, ("entrance", "corridor") if by_day and site.chance(0.5) else ("corridor",))
    core = body.rows(front, front + middle)
    site.paint(core, hall)
    start = rng.randint(STAIR_WIDTH - 1, STAIR_WIDTH + 3)
    end = min(start + rng.randint(5, 8), body.width)
    _service_rooms(site, core.columns(0, start), with_stairs=site.chance(0.8))
    if body.width - end >= NARROWEST:
        _service_rooms(site, core.columns(end, body.width), with_stairs=False)
    else:
        end = body.width

    behind = body.rows(front + middle, body.depth)
    street = body.rows(0, front).turned(2).mirrored()
    if not by_day:
        for row in (street, behind):
            _row(site, row, hall, (start, end), NIGHT_ROOM, NIGHT_ROOM if site.chance(0.7) else None)
        return site
    _row(site, behind, hall, (start, end), BACK_ROOM, DAY_ROOM if site.chance(0.4) else None)
    site.paint(street, Space(Role.MAIN, FRONT_ROOM))
    if end < body.width and site.chance(0.5):
        site.paint(street.columns(end, body.width), Space(Role.MAIN, DAY_ROOM))
        site.paint(street.columns(start, end), hall)
    else:
        site.paint(street.columns(min(body.width - NARROWEST, end - 5), body.width), hall)
    site.entered = [hall]
    return site


def _row(
    site: Site, row: Lot, hall: Space, passage: tuple[int, int], first: tuple[str, ...], second: tuple[str, ...] | None
) -> None:
    """One room across the house, or two, between which the hall reaches a little way."""
    site.paint(row, Space(Role.MAIN, first))
    if second:
        site.paint(row.columns(passage[0], row.width), Space(Role.MAIN, second))
        site.paint(row.columns(*passage).rows(0, NARROWEST - 1), hall)


def _service_rooms(site: Site, lot: Lot, with_stairs: bool) -> None:
    first = site.rng.randint(13, 17) if with_stairs else lot.depth // 2
    site.paint(lot, Space(Role.SMALL, ("stairs",) if with_stairs else DRY))
    if min(first, lot.depth - first) >= NARROWEST:
        site.paint(lot.rows(first, lot.depth), Space(Role.SMALL, WET if site.chance(0.7) else DRY))
