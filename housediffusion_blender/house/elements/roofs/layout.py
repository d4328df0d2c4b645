"""Which pitched roofs a storey has: one over all of it, or one over each wing that the storey above leaves open."""

import math
from dataclasses import dataclass

from ....catalog.settings import FLAT, SLAB, Settings
from ....plan.geometry.loops import (
    Loop,
    Segment,
    all_sides,
    area,
    bounds,
    contains,
    midpoint,
    perimeter,
    reversed_loops,
    share_area,
    sides,
    unit,
)
from ....plan.geometry.offset import offset, without_repeats
from ....plan.limits import OFF_THE_WALL
from ...geometry.network import merged
from ...geometry.regions import difference
from ...geometry.shape import rectangle
from ...model.house import House
from ...model.storey import Storey
from ...model.walls import face_loop
from .slopes import FASCIA, FLUSH, Slopes, slopes_over

_LEDGE = 0.2  # a strip narrower than this on average needs no roof
_LEAN_TO = 1.8  # and one narrower than this has no room for a ridge of its own
_FLASHING = 0.06  # from a lower roof up to a sill
_UNDER_THE_EAVES = 0.4  # from a lower roof up to the top of the wall that it leans on
_BESIDE_RAILING = 0.6  # how high a lower roof may stand beside a terrace
_EYE_SHARE = 0.7  # of a door's height: a ridge below this leaves the upper windows their view
_FLATTEST = 7.0  # degrees
_NEARLY_AS_STEEP = 0.6  # of the house's pitch: a flatter wing looks like another building's
_BEYOND_EAVES = 0.05
_FAR = 1000 + 1000j  # beyond any roof

Limits = list[tuple[Segment, float]]  # stretches of an upper storey's lines, and how high a roof may reach there


@dataclass(frozen=True)
class Wing:
    """A part of a storey that has nothing above it."""

    region: list[Loop]  # to the outer faces of its walls
    slopes: Slopes | None  # without any, it is flat behind a parapet
    pitch: float
    bridges: list[Loop]  # that cross it from a door of the storey above to an outside stair

    @property
    def with_gaps(self) -> list[Loop]:
        """Its region less the bridges, which a parapet must leave free."""
        return difference(self.region, self.bridges, FLUSH)


def outer_faces(storey: Storey) -> list[Loop]:
    """Clockwise around a storey's walls."""
    return [face_loop(ring) for ring in storey.facade]


def region_inside(clockwise: list[Loop]) -> list[Loop]:
    return reversed_loops([without_repeats(loop) for loop in clockwise])


def main_slopes(house: House, storey: Storey) -> Slopes:
    """Over all of a storey. At a party wall they run on, as if over the neighbour's house, and are cut off."""
    region = region_inside(outer_faces(storey))
    eaves = house.settings.eaves
    cuts = []
    for start, end in _party_faces(house, storey):
        neighbour = _outside_of(start, end, abs(end - start) + 2 * eaves)
        if not any(share_area(neighbour, loop, FLUSH) for loop in region if area(loop) > 0):
            region = merged([*region, neighbour], FLUSH)
            margin = (eaves + _BEYOND_EAVES) * unit(end - start)
            cuts.append(_outside_of(start - margin, end + margin, abs(end - start) + 4 * eaves + _BEYOND_EAVES))
    slopes = slopes_over(reversed_loops(region) if cuts else outer_faces(storey), eaves)
    for cut in cuts:
        slopes = slopes.without([cut])
    return slopes


def wings_of(house: House, storey: Storey, above: Storey) -> list[Wing]:
    """Each with the roof that suits it. There are none where the storey above stands flush on this one."""
    built_over = region_inside(above.rim)
    bare = difference(region_inside(outer_faces(storey)), built_over, FLUSH)
    regions = [region for region in _connected(bare) if _mean_width(region) > _LEDGE]
    settings = house.settings
    bridges = [one.bridge.base for one in house.outside_stairs if one.bridge and above.number in one.doors]
    if not regions or settings.roof == FLAT:
        return [Wing(region, None, 0.0, bridges) for region in regions]
    open_slopes = main_slopes(house, storey).without(built_over)
    wings = []
    for region in regions:
        reach, _ = offset(reversed_loops(region), settings.eaves + _BEYOND_EAVES)
        own_ground = region_inside(reach)
        is_crossed = any(share_area(region[0], bridge, FLUSH) for bridge in bridges)
        leaning = open_slopes.without(_all_but(own_ground))
        slopes, pitch = (None, 0.0) if is_crossed else _wing_roof(house, region, leaning, above)
        wings.append(Wing(region, slopes, pitch, bridges))
        open_slopes = open_slopes.without(own_ground)
    return wings


def _wing_roof(house: House, region: list[Loop], leaning: Slopes, above: Storey) -> tuple[Slopes | None, float]:
    """Its roof leans on the storey above, or else slopes down to it, or else is flat: whichever clears the windows."""
    settings = house.settings
    openings = _opening_limits(above)
    pitch = _pitch(leaning, [*openings, *_wall_limits(above)], settings)
    is_steep = pitch >= _NEARLY_AS_STEEP * settings.roof_pitch
    if not is_steep and _mean_width(region) > _LEAN_TO and not _party_faces(house, above):
        detached = slopes_over(reversed_loops(region), settings.eaves).without(region_inside(above.rim))
        own_pitch = _pitch(detached, openings, settings)
        if _pitch(leaning, openings, settings) < settings.roof_pitch:  # windows look out on it
            own_pitch = min(own_pitch, _pitch_with_ridge_at(detached, _EYE_SHARE * settings.door_height))
        if own_pitch > max(pitch, _FLATTEST):
            return detached, own_pitch
    return leaning if pitch >= min(_FLATTEST, settings.roof_pitch) else None, pitch


def _pitch_with_ridge_at(slopes: Slopes, height: float) -> float:
    deepest = max(slope.depth(point) for slope, loops in slopes.regions.items() for loop in loops for point in loop)
    return math.degrees(math.atan2(height - FASCIA, deepest))


def _pitch(slopes: Slopes, limits: Limits, settings: Settings) -> float:
    over_deck = [(line, height + SLAB / 2) for line, height in limits]
    return min(settings.roof_pitch, slopes.pitch_under(over_deck, settings.outer_depth))


def _opening_limits(above: Storey) -> Limits:
    sills = [((cut.start, cut.end), cut.low - _FLASHING) for side in above.facade_sides for cut in side.cuts]
    return sills + [(line, _BESIDE_RAILING) for line in above.railings]


def _wall_limits(above: Storey) -> Limits:
    return [((side.start, side.end), above.wall_height - _UNDER_THE_EAVES) for side in above.facade_sides]


def _party_faces(house: House, storey: Storey) -> list[Segment]:
    """The stretches of the facade that lie on party walls, with the neighbour on their left."""
    faces = []
    reach = OFF_THE_WALL * house.settings.scale
    for side in storey.facade_sides:
        for ends in house.plan.party_walls:
            low, high = sorted(map(side.along, ends))
            low, high = max(low, 0.0), min(high, side.along(side.end))
            if high - low > _LEDGE and all(abs(side.at(side.along(end)) - end) < reach for end in ends):
                start = side.face[0] if low < reach else side.on_face(side.at(low))
                end = side.face[1] if abs(side.at(high) - side.end) < reach else side.on_face(side.at(high))
                faces.append((start, end))
    return faces


def _outside_of(start: complex, end: complex, depth: float) -> Loop:
    outwards = 1j * depth * unit(end - start)
    return [start, end, end + outwards, start + outwards]


def _connected(region: list[Loop]) -> list[list[Loop]]:
    """Each outer loop with its holes."""
    holes = [loop for loop in region if area(loop) < 0]
    outers = [loop for loop in region if area(loop) > 0]
    return [[loop, *(hole for hole in holes if contains(sides(loop), midpoint(*hole[:2])))] for loop in outers]


def _mean_width(region: list[Loop]) -> float:
    return 2 * sum(map(area, region)) / sum(map(perimeter, region))


def _all_but(region: list[Loop]) -> list[Loop]:
    low, high = bounds([start for start, _ in all_sides(region)])
    return [rectangle(low - _FAR, high + _FAR), *reversed_loops(region)]
