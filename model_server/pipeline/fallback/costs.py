"""How poor a region's rooms are bound to be. A cost of 1 is about as bad as one remark."""

from collections import defaultdict
from itertools import pairwise
from math import inf, log, prod, sqrt

from model_server.pipeline.fallback.cuts import Span, Spans
from model_server.pipeline.fallback.needs import Adjacency, RoomNeeds
from model_server.pipeline.fallback.regions import SIDES, Box, Region, StoreyNeeds

ASPECT_COST = 0.15  # for the square of the logarithm of length over width
SLENDER_COST = 1.5  # for the logarithm of the aspect beyond a room's limit
NEAR_LIMIT = 0.85  # of that limit, from which it counts
NARROW_COST = 2.0  # for the share of a comfortable width or length that is lacking
TOO_NARROW_COST = 2.0  # likewise, of the least width
CORRIDOR_COST = 0.6  # for the square of the logarithm of a corridor's width over the usual one
ARM_COST, CORRIDOR_ARM_COST = 0.5, 0.25  # for each further piece of a room
ARM_ASPECT = 2.0
LONG_ARM_COST = 0.5  # for the logarithm of an aspect beyond that
STEP_COST = 0.1  # for each end at which two pieces of a room are a metre or more out of line
DARK_COST, BURIED_COST = 1.2, 1.5
INNER_STAIR_COST = 0.5  # the storeys below would have to wrap around it
ROOFED_COST = 2.0  # for a balcony or a courtyard under the storey above
IMPOSSIBLE = 1000.0
MISS_COST, MISS_PER_METRE = 0.05, 0.3  # for a contact that the walls have to move for
CROWDING_PER_METRE = 0.25
HUB_CONTACTS = 4
CORNER_FRONTAGE = 2.0  # metres by which the rooms at the end of a hub can overreach it
PIN_PER_METRE = 0.4
UNCOVERED_COST = 6.0  # for a stairwell on an outer wall that the storey above reaches beyond
SET_AREA_FACTOR = 2.5  # a room whose area is set cannot grow out of a fault


def piece_cost(storey: StoreyNeeds, region: Region) -> float:
    """The cost of a region with one room, apart from its contacts."""
    room = region.room
    needs = storey.rooms[room]
    is_arm = room in region.arms
    cost = _shape_cost(needs, region.size(0), region.size(1), is_arm)
    if needs.wants_facade and not (is_arm or region.facades):
        cost += _dark_cost(needs)
    if needs.is_open_air and storey.above:
        cost += ROOFED_COST * _share_under(region, storey.above)
    if pin := storey.pins.get(room):
        cost += PIN_PER_METRE * sum(abs(own - pinned) for own, pinned in zip(region.box, pin.box, strict=True))
        cost += UNCOVERED_COST * sum(side in pin.covered for side in region.facades)
    return cost


def contact_cost(storey: StoreyNeeds, contact: Adjacency, span: Span, other: Span | None) -> float:
    """The cost of a contact between two stretches of wall. There is no other where it leads outside."""
    low, high = other or span
    cost = _miss_cost(storey, contact, min(span[1], high) - max(span[0], low))
    if contact.a == contact.b:
        cost += STEP_COST * (min(abs(span[0] - low), 1) + min(abs(span[1] - high), 1))
    return cost


def estimate(storey: StoreyNeeds, region: Region, spans: Spans) -> float:
    """What the rooms of a region will cost at least, roughly, from how far each must stretch for its terminals."""
    box, rooms = region.box, storey.rooms
    cost = 0.0
    reaches: dict[int, list[float]] = {}  # the box that a room must touch all the sides of
    for side, terminals in enumerate(region.terminals):
        across, along = side % 2, 1 - side % 2
        start, end = box[along], box[along + 2]
        for number, room in terminals:
            contact = storey.contacts[number]
            low, high = spans.get((number, side ^ 2)) or (start, end)
            cost += _miss_cost(storey, contact, min(high, end) - max(low, start))
            reach = reaches.setdefault(room, [inf, inf, -inf, -inf])
            reach[across] = min(reach[across], box[side])
            reach[across + 2] = max(reach[across + 2], box[side])
            reach[along] = min(reach[along], max(high - contact.least, start))
            reach[along + 2] = max(reach[along + 2], min(low + contact.least, end))
        if len(terminals) > 1:
            frontage = sum(rooms[room].frontage for room in {room for _, room in terminals})
            cost += CROWDING_PER_METRE * max(frontage - (end - start), 0)
    if len(region.areas) == 1:
        return cost + piece_cost(storey, region)

    cost += _wrapping_cost(storey, region)
    width, depth = region.size(0), region.size(1)
    facade = sum(width if side % 2 else depth for side in region.facades)
    for room, area in region.areas.items():
        needs, is_arm, reach = rooms[room], room in region.arms, reaches.get(room, [inf, inf, -inf, -inf])
        own = _stretched_cost(needs, area, reach, width, depth, is_arm)
        if needs.wants_facade and not is_arm:
            own = _lit_cost(needs, area, reach, region, own)
            facade -= needs.frontage if region.facades else 0
        if len(region.rotations[room]) >= HUB_CONTACTS:
            own += _hub_cost(storey, region, room, reach)
        cost += own
    for room in storey.pins.keys() & region.areas.keys():
        pinned, _, covered = storey.pins[room]
        for side in (side for side, at in enumerate(box) if room in reaches and reaches[room][side] == at):
            cost += PIN_PER_METRE * abs(box[side] - pinned[side])
            cost += UNCOVERED_COST * (side in covered and side in region.facades)
        beyond = sum(max(box[axis] - pinned[axis], pinned[axis + 2] - box[axis + 2], 0) for axis in (0, 1))
        cost += 2 * PIN_PER_METRE * beyond
    return cost + CROWDING_PER_METRE * max(-facade, 0)


def _share_under(region: Region, above: Box) -> float:
    overlaps = (min(region.box[axis + 2], above[axis + 2]) - max(region.box[axis], above[axis]) for axis in (0, 1))
    return prod(max(overlap, 0) / region.size(axis) for axis, overlap in enumerate(overlaps))


def _wrapping_cost(storey: StoreyNeeds, region: Region) -> float:
    """The cost of rooms that must bend around others, which have terminals between two of theirs."""
    around = [(side, room) for side, terminals in enumerate(region.terminals) for _, room in terminals]
    stops: dict[int, list[tuple[int, int]]] = defaultdict(list)  # each terminal's place around the region, and side
    for place, (side, room) in enumerate(around):
        stops[room].append((place, side))
    cost = 0.0
    for room, own in stops.items():
        if len(own) == 1:
            continue
        lap = own[0][0] + len(around), own[0][1] + len(SIDES)
        gaps = [(end - start - 1, to - side) for (start, side), (end, to) in pairwise([*own, lap])]
        bends = sum((2 - turns) * sqrt(others) for others, turns in gaps if turns < 2)
        cost += ARM_COST * bends
        if storey.rooms[room].is_whole and (bends or all(turns < 2 for _, turns in gaps)):
            cost += IMPOSSIBLE
    return cost


def _hub_cost(storey: StoreyNeeds, region: Region, room: int, reach: list[float]) -> float:
    """The cost of a room whose walls within a region are too short for the rooms that it opens into there."""
    needs, area = storey.rooms[room], region.areas[room]
    others = (storey.contacts[k].other(room) for k in region.rotations[room] if k not in region.leaving)
    frontage = sum(storey.rooms[other].frontage for other in others)
    long = min(area / needs.width if needs.is_corridor else sqrt(area), region.size(region.lengthwise))
    short = area / long + CORNER_FRONTAGE
    walls = 2 * (long + short)
    for side, at in enumerate(region.box):
        if reach[side] == at:
            walls -= max(reach[3 - side % 2] - reach[1 - side % 2], short)
    return CROWDING_PER_METRE * max(frontage - max(walls, 0), 0)


def _dark_cost(needs: RoomNeeds) -> float:
    if needs.is_stairwell:
        return INNER_STAIR_COST
    return BURIED_COST if needs.must_have_facade else DARK_COST


def _lit_cost(needs: RoomNeeds, area: float, reach: list[float], region: Region, unlit: float) -> float:
    """The cost of a room that stretches to the best facade, or else stays dark."""
    if region.facades and reach[0] == inf:
        return unlit
    cost = unlit + _dark_cost(needs)
    for side in region.facades:
        further = list(reach)
        further[side] = region.box[side]
        cost = min(cost, _stretched_cost(needs, area, further, region.size(0), region.size(1), is_arm=False))
    return cost


def _stretched_cost(
    needs: RoomNeeds, area: float, reach: list[float], width: float, depth: float, is_arm: bool
) -> float:
    """The cost of the best shape within a region's width and depth that has a certain reach."""
    least_width = max(reach[2] - reach[0], area / depth)
    least_depth = max(reach[3] - reach[1], area / width)
    stretch = least_width * least_depth / area
    if stretch > 1:  # it has to bend, or the walls have to move
        if needs.is_corridor:
            return CORRIDOR_ARM_COST + _shape_cost(needs, long := least_width + least_depth, area / long, is_arm)
        shrink = sqrt(stretch)
        return log(stretch) + _shape_cost(needs, least_width / shrink, least_depth / shrink, is_arm)
    if needs.is_corridor:
        long = max(min(area / needs.width, max(area / least_depth, area / least_width)), least_width, least_depth)
    else:
        long = max(sqrt(area), least_width, least_depth, needs.length)
    return _shape_cost(needs, long, area / long, is_arm)


def _shape_cost(needs: RoomNeeds, width: float, depth: float, is_arm: bool) -> float:
    short, long = (width, depth) if width < depth else (depth, width)
    cost = 0.0
    if short < needs.least_width:
        cost += TOO_NARROW_COST * (1 - short / needs.least_width) * (SET_AREA_FACTOR if needs.is_set else 1)
    if needs.is_corridor:
        return cost + CORRIDOR_COST * log(short / needs.width) ** 2 + CORRIDOR_ARM_COST * is_arm
    aspect = log(long / short)
    if is_arm:
        return cost + ARM_COST + LONG_ARM_COST * max(aspect - log(ARM_ASPECT), 0)
    cost += ASPECT_COST * aspect**2 + SLENDER_COST * max(aspect - log(NEAR_LIMIT * needs.aspect), 0)
    return cost + NARROW_COST * (max(1 - short / needs.width, 0) + max(1 - long / needs.length, 0))


def _miss_cost(storey: StoreyNeeds, contact: Adjacency, overlap: float) -> float:
    if overlap >= contact.least:
        return 0.0
    factor = SET_AREA_FACTOR if storey.rooms[contact.a].is_set else 1
    return factor * (MISS_COST + MISS_PER_METRE * (contact.least - overlap))
