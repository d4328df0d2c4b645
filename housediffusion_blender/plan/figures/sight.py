"""The longest level line of sight within the building, with its doors open but for the secret ones.

The lines that are tried run through two of a room's corners and door jambs, a hand's breadth clear of each.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..geometry.clearance import free_spans
from ..geometry.loops import Segment, corners, distance, dot, sides, unit
from ..geometry.offset import mitre
from ..limits import TOLERANCE
from ..model import OUTSIDE, Kind, Plan, Room
from .rays import crossings

_CLEAR = 0.1
_MOST_POINTS = 48  # of one room: a round one has many corners, of which some are enough
_ASKEW = np.exp(0.3j)  # a direction that no wall is likely to have


@dataclass(frozen=True)
class Sightline:
    storey: int
    ends: Segment

    @property
    def length(self) -> float:
        return abs(self.ends[1] - self.ends[0])


def longest_sightline(plan: Plan) -> Sightline:
    lines = [Sightline(0, (0j, 0j))]
    for number, storey in plan.storeys().items():
        gaps: dict[str, list[Segment]] = {room.id: [] for room in storey.rooms}
        for opening in storey.openings:
            if opening.segment and opening.kind != Kind.WINDOW and not (opening.secret or OUTSIDE in opening.between):
                for side in opening.between:
                    gaps[side].append(opening.segment)
        walls = [wall for room in storey.rooms for wall in _solid_walls(room, gaps[room.id])]
        lines += [Sightline(number, ends) for room in storey.rooms if (ends := _longest(room, gaps[room.id], walls))]
    return max(lines, key=lambda line: line.length)


def _solid_walls(room: Room, gaps: list[Segment]) -> list[Segment]:
    walls = []
    for start, end in sides(room.polygon):
        direction = unit(end - start)
        own = [gap for gap in gaps if distance(sum(gap) / 2, start, end) < 3 * TOLERANCE]
        spans = [sorted(dot(point - start, direction) for point in gap) for gap in own]
        solid = free_spans((0.0, abs(end - start)), [(low, high) for low, high in spans])
        walls += [(start + low * direction, start + high * direction) for low, high in solid if high > low]
    return walls


def _longest(room: Room, gaps: list[Segment], walls: list[Segment]) -> Segment | None:
    """Of the lines through a room."""
    points = [at + _CLEAR * mitre(unit(at - before), unit(after - at)) for before, at, after in corners(room.polygon)]
    points += [jamb + _CLEAR * unit(other - jamb) for gap in gaps for jamb, other in (gap, gap[::-1])]
    firsts, seconds = np.array(list(combinations(points[:: len(points) // _MOST_POINTS + 1], 2))).T
    middles, steps = (firsts + seconds) / 2, seconds - firsts
    own = crossings(middles, np.full_like(middles, _ASKEW), sides(room.polygon))
    is_inside = ((own > 0).sum(1) % 2 == 1) & ~(np.abs(own) < _CLEAR / 2).any(1)
    middles, steps = middles[is_inside], steps[is_inside]
    shares = crossings(middles, steps, walls)
    ahead = np.where(shares > 0, shares, np.inf).min(1, initial=np.inf)
    behind = np.where(shares < 0, shares, -np.inf).max(1, initial=-np.inf)
    lengths = np.nan_to_num((ahead - behind) * np.abs(steps), posinf=0.0)
    if not lengths.any():
        return None
    best = lengths.argmax()
    return complex(middles[best] + behind[best] * steps[best]), complex(middles[best] + ahead[best] * steps[best])
