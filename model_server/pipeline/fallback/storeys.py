"""Slicing a building from the top down, each storey in a rectangle that carries the one above and its stairwells."""

from functools import partial
from math import inf, sqrt
from random import Random

import numpy as np
import shapely

from model_server.floorplan.facades import open_walls
from model_server.floorplan.geometry import walls_of
from model_server.floorplan.layout import Conditioning
from model_server.pipeline.fallback.needs import RoomNeeds, door_contacts, room_needs
from model_server.pipeline.fallback.regions import SIDES, Box, Pin, StoreyNeeds
from model_server.pipeline.fallback.sizing import Sizer
from model_server.pipeline.fallback.slicing import Slice, Sliced, Slicer
from model_server.pipeline.stacking import Stack

ASPECTS = (1.0, 1.9)  # width over depth
FACADE_SPARE = (1.1, 1.9)  # the outer wall, over what the rooms that want some take up
CORRIDOR_SPARE = (0.8, 1.4)  # the width, over the length of the longest corridor
LEAST_DEPTH = 8.0  # metres that a storey keeps, however long its corridor is
CHECKED_STOREYS = 3  # above one that is being sliced; the sizing then holds all of them together
FLUSH_ODDS = 0.5  # that a storey has the width or the depth of the one above it


def plot_of(stack: Stack) -> Box | None:
    """The box around the footprint, if there is one."""
    return _bounds(stack.conditionings[0].controls.footprint)


def sliced_storeys(stack: Stack, rng: Random, with_windows: bool, stair_growth: float) -> dict[int, Sliced] | None:
    """Every storey, or None if one finds no slicing. A storey that repeats the one above it is sliced the same."""
    plot = plot_of(stack)
    sliced: dict[int, Sliced] = {}
    for level, conditioning in sorted(stack.conditionings.items(), reverse=True):
        above = sliced.get(level + 1)
        carried = above.whole.region.box if above and level >= 0 else None
        pins = _pins(stack, level, sliced)
        needs, contacts = room_needs(conditioning, stair_growth), door_contacts(conditioning)
        storey = StoreyNeeds(needs, contacts, pins, carried, _closed_sides(plot, conditioning), _front(conditioning))
        has_same_wells = all(well.get(level) == well.get(level + 1) for well in stack.columns)
        if above and has_same_wells and (storey.rooms, storey.doors) == (above.storey.rooms, above.storey.doors):
            sliced[level] = above
            continue
        if level < 0:  # a basement carries nothing, and need only reach its stairs
            cover, limit = _bounds(np.reshape([pin.box for pin in pins.values()], (-1, 2))), None
        elif level == 0 and plot:
            cover, limit = plot, plot
        else:
            cover, limit = carried, plot
        slicer = Slicer(storey, partial(_fits, stack, level, storey, sliced), rng)
        if not (whole := slicer.best(partial(_random_box, storey, cover, limit, rng), with_windows)):
            return None
        sliced[level] = Sliced(storey, whole)
    return sliced


def _closed_sides(plot: Box | None, conditioning: Conditioning) -> frozenset[int]:
    """The sides of a plot that are mostly party wall, unless all are."""
    if plot is None:
        return frozenset()
    walls = walls_of(shapely.box(*plot))
    left = [sum(part.length for part in open_walls([wall], conditioning.controls)) for wall in walls]
    closed = frozenset(_side(wall.outward) for wall, rest in zip(walls, left, strict=True) if rest < wall.length / 2)
    return closed if len(closed) < len(SIDES) else frozenset()


def _front(conditioning: Conditioning) -> tuple[int, int] | None:
    controls = conditioning.controls
    if controls.front is None or not controls.front_doors:
        return None
    return conditioning.links[min(controls.front_doors)].a, _side(controls.front)


def _side(outward: np.ndarray) -> int:
    return int(np.argmax([*-outward, *outward]))


def _fits(stack: Stack, level: int, storey: StoreyNeeds, sliced: dict[int, Sliced], whole: Slice) -> bool:
    """Whether a slicing agrees with the footprint and with the stairwells of the nearest storeys above."""
    plot = plot_of(stack)
    if not (storey.pins or (plot and level == 0)):
        return True
    near = {other: own for other, own in sliced.items() if other <= level + CHECKED_STOREYS}
    return Sizer(near | {level: Sliced(storey, whole)}, stack.columns, plot).fits()


def _pins(stack: Stack, level: int, sliced: dict[int, Sliced]) -> dict[int, Pin]:
    """Where the stairwells that go on upwards lie on the storey above."""
    pins = {}
    for well in (well for well in stack.columns if level in well and level + 1 in well):
        above, whole = sliced[level + 1]
        twin = well[level + 1]
        region = next(piece for piece in whole.pieces() if twin in piece.areas)
        lengthwise = above.pins[twin].lengthwise if twin in above.pins else region.lengthwise
        covered = tuple(side for side in SIDES if side not in region.facades and level >= 0)
        pins[well[level]] = Pin(region.box, lengthwise, covered)
    return pins


def _bounds(points: np.ndarray | None) -> Box | None:
    if points is None or not len(points):
        return None
    west, south, east, north = np.concatenate([points.min(0), points.max(0)]).tolist()
    return west, south, east, north


def _random_box(storey: StoreyNeeds, cover: Box | None, limit: Box | None, rng: Random) -> Box:
    """A box of about a storey's area that holds `cover` and lies within `limit`."""
    area = sum(needs.area for needs in storey.rooms)
    if storey.above:
        west, south, east, north = storey.above
        area = max(area, (east - west) * (north - south) + sum(needs.area for needs in storey.rooms if _is_yard(needs)))
    width = _random_width(storey, area, rng)
    size = [width, area / width]
    if cover and rng.random() < FLUSH_ODDS:
        axis = rng.randrange(2)
        size[axis] = cover[axis + 2] - cover[axis]
        size[1 - axis] = area / size[axis]
    limit = limit or (-inf, -inf, inf, inf)
    for axis in (0, 1, 0):
        least = cover[axis + 2] - cover[axis] if cover else 0
        size[axis] = min(max(area / size[1 - axis], least), limit[axis + 2] - limit[axis])
    starts = [rng.choice((cover[axis], cover[axis + 2] - size[axis])) if cover else 0 for axis in (0, 1)]
    west, south = (max(min(starts[axis], limit[axis + 2] - size[axis]), limit[axis]) for axis in (0, 1))
    return west, south, west + size[0], south + size[1]


def _is_yard(needs: RoomNeeds) -> bool:
    """A balcony may be a loggia under the storey above, but a courtyard needs floor beyond it."""
    return needs.is_open_air and not needs.must_have_facade


def _random_width(storey: StoreyNeeds, area: float, rng: Random) -> float:
    """The long side of a storey: enough for its daylight and for its longest corridor."""
    facade = sum(needs.frontage for needs in storey.rooms if needs.wants_facade) * rng.uniform(*FACADE_SPARE)
    for_daylight = facade / 4 + sqrt(max(facade**2 / 16 - area, 0))  # of a box with that perimeter
    corridor = max(needs.area / needs.width if needs.is_corridor else 0 for needs in storey.rooms)
    for_corridor = min(corridor * rng.uniform(*CORRIDOR_SPARE), area / LEAST_DEPTH)
    return max(sqrt(area * rng.uniform(*ASPECTS)), for_daylight, for_corridor)
