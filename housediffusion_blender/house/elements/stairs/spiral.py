"""A spiral stair: wedges around a newel, and the ramp that stands in for them in collisions."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from ....plan.geometry.loops import Loop, Segment, area, cross, unit
from ....plan.stairs.forms import SPIRAL_TURN, WAIST, Stair
from ...geometry.shape import Face, Shape

_NEWEL = 0.12  # its share of the radius, where the steps would be too steep to stand on
_NEWEL_SIDES = 8
_LAP = 0.04  # how far each step reaches below the top of the one before
_CLEAR = 0.01  # of the walls that its circle touches, and of the floor above
_RAMP_BANDS = (0.25, 0.5, 0.72, 1.0)  # shares of the radius; flat triangles between them follow the helix


@dataclass(frozen=True)
class Helix:
    """A spiral's steps in polar form. Step 0 begins at its foot."""

    stair: Stair
    rise: float

    @property
    def treads(self) -> int:
        return self.stair.risers - 1

    @property
    def radius(self) -> float:
        return self.stair.foot.width - _CLEAR

    @property
    def newel(self) -> float:
        """Its radius."""
        return _NEWEL * self.radius

    @property
    def step_angle(self) -> float:
        """Negative for one that climbs clockwise."""
        first, second, _ = self.stair.stretches
        return math.copysign(SPIRAL_TURN / self.treads, cross(first.direction, second.direction))

    def point(self, step: float, radius: float) -> complex:
        """On the front edge of a step."""
        return self.stair.axis + unit(self.stair.foot.end - self.stair.axis) * cmath.rect(
            radius, step * self.step_angle
        )

    def rim(self, inset: float) -> list[Segment]:
        """Along the outer ends of the steps."""
        return list(pairwise(self.point(step, self.radius - inset) for step in range(self.treads + 1)))

    def pitch_line(self) -> Callable[[complex], float]:
        """The height of the surface through the steps' front edges, at any point."""
        axis, halfway = self.stair.axis, self.treads / 2
        middle = self.point(halfway, 1.0) - axis
        return lambda point: self.rise * (1 + halfway + cmath.phase((point - axis) / middle) / self.step_angle)


def spiral_steps(stair: Stair, height: float) -> Shape:
    """The last riser is the edge of the floor above."""
    helix = Helix(stair, height / stair.risers)
    shape = Shape()
    for step in range(helix.treads):
        corners = ((step, helix.newel / 2), (step, helix.radius), (step + 1, helix.radius), (step + 1, helix.newel / 2))
        wedge = _counter_clockwise([helix.point(*corner) for corner in corners])
        top = (step + 1) * helix.rise
        underside = top - helix.rise - _LAP
        shape.walls([wedge[::-1]], underside, top, "stair")
        shape.level([wedge], top, "tread")
        shape.level([wedge], underside, "stair", up=False)
    newel = [stair.axis + cmath.rect(helix.newel, math.tau * side / _NEWEL_SIDES) for side in range(_NEWEL_SIDES)]
    shape.walls([newel[::-1]], 0.0, height - _CLEAR, "stair")
    quads = [[newel[0], *newel[first : first + 3]] for first in range(1, _NEWEL_SIDES - 2, 2)]
    shape.level(quads, height - _CLEAR, "stair")
    shape.level(quads, 0.0, "stair", up=False)
    shape.solid([newel], 0.0, height - _CLEAR)
    _add_ramp(shape, helix)
    return shape


def _add_ramp(shape: Shape, helix: Helix) -> None:
    for step in range(-1, helix.treads):
        for inner, outer in pairwise(share * helix.radius for share in _RAMP_BANDS):
            near, far = [(step, inner), (step, outer)], [(step + 1, outer), (step + 1, inner)]
            for triangle in ([*near, far[0]], [near[0], *far]):
                points = [(helix.point(*corner), (corner[0] + 1) * helix.rise) for corner in triangle]
                ordered = points if helix.step_angle > 0 else points[::-1]
                top: Face = [(point.real, point.imag, height) for point, height in ordered]
                shape.hulls.append((top, [(x, y, z - helix.rise - WAIST) for x, y, z in top]))


def _counter_clockwise(loop: Loop) -> Loop:
    return loop if area(loop) > 0 else loop[::-1]
