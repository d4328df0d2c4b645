"""How large each storey may be, so that as many as possible share one outline."""

from math import inf, prod, sqrt
from typing import NamedTuple

import numpy as np

from model_server.floorplan.layout import Conditioning
from model_server.floorplan.validity import AREA_TOLERANCE
from model_server.pipeline.prompts import STAIRS_SPARE

CORRIDOR = "corridor"
SQUEEZE, STRETCH = 0.78, 1.55  # how far a room may depart from its usual area, for the building's sake
CORRIDOR_STRETCH = 2.3  # its length is only a guess
WITHIN_LIMITS = (1.15, 0.88)  # times the least and the greatest area that is comfortable
CORRIDOR_WIDTH = 1.25  # metres
CORRIDOR_LENGTH = 0.36  # for each metre of the sides of its rooms, taken as squares
MARGIN = 0.35  # the share of a range, at each end, that is not aimed for


class AreaRange(NamedTuple):
    least: float
    usual: float
    most: float

    @property
    def aim(self) -> float:
        """The area nearest to the usual one that is well within the range."""
        margin = MARGIN * (self.most - self.least)
        return min(max(self.usual, self.least + margin), self.most - margin)


def room_ranges(conditioning: Conditioning) -> np.ndarray:
    """[rooms, 3]: each room's least, usual and greatest area."""
    controls = conditioning.controls
    usual = conditioning.usual_areas()
    ranges = []
    for room, room_type in enumerate(conditioning.room_types()):
        area = usual[room]
        stairwell = controls.stairwells.get(room)
        width = controls.min_widths.get(room, 0)
        if room in controls.locks:
            least = most = area
        elif room in controls.areas:
            least, most = area * (1 - AREA_TOLERANCE / 2), area * (1 + AREA_TOLERANCE / 2)
        elif stairwell and stairwell.size:
            least = area = most = STAIRS_SPARE * prod(stairwell.size)
        else:
            area = max(area, width**2)
            if room_type.base == CORRIDOR:
                sides = sum(sqrt(usual[other]) for other in conditioning.neighbours(room))
                area = max(area, max(width, CORRIDOR_WIDTH) * CORRIDOR_LENGTH * sides)
            low, high = room_type.area
            least = min(max(SQUEEZE * area, WITHIN_LIMITS[0] * low, width**2), area)
            stretch = CORRIDOR_STRETCH if room_type.base == CORRIDOR else STRETCH
            most = max(min(stretch * area, WITHIN_LIMITS[1] * (high or inf)), area)
        ranges.append((least, area, most))
    return np.array(ranges)


def range_of(conditioning: Conditioning, rooms: list[int]) -> AreaRange:
    """Of some of a storey's rooms together."""
    return AreaRange(*room_ranges(conditioning)[rooms].sum(0).tolist())


def under(own: AreaRange, above: AreaRange) -> AreaRange:
    """The range of a floor that carries another, and has its very outline if both can."""
    least = max(own.least, above.least)
    most = min(own.most, above.most) if above.most >= least else own.most
    return AreaRange(least, own.usual, max(most, least))


def shared_out(conditioning: Conditioning, rooms: list[int], total: float) -> dict[int, float]:
    """An area for each of some rooms, such that they come to a total. They pass their ranges only if they must."""
    least, usual, most = room_ranges(conditioning)[rooms].T
    give = most - usual if total > usual.sum() else usual - least
    if total > most.sum():
        settled = conditioning.controls.sized
        usual, give = most, np.array([room not in settled for room in rooms]) * most
    areas = usual + give * (total - usual.sum()) / (give.sum() or inf)
    return dict(zip(rooms, areas.tolist(), strict=True))
