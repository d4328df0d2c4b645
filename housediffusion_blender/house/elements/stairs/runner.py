"""The carpet that runs up a grand staircase."""

from dataclasses import replace

from ....plan.stairs.forms import Stair, Stretch
from ...geometry.shape import Shape

_SHARE = 0.62  # of a flight's width
_PILE = 0.008  # its thickness
_OVER_A_NOSING = 0.032  # how far it hangs in front of a riser
_SURFACE = "accent"


def add_runner(shape: Shape, stair: Stair, height: float) -> None:
    """From the floor at its foot, over each step and landing."""
    rise = height / stair.risers
    border = (1 - _SHARE) * stair.foot.width / 2
    foot = replace(stair.foot, length=stair.foot.length - _OVER_A_NOSING, width=_SHARE * stair.foot.width)
    shape.box(foot.base, 0.0, _PILE, _SURFACE)
    for stretch, level in stair.levels(rise):
        if not stretch.treads:
            shape.box(stretch.grown(-border).base, level, level + _PILE, _SURFACE)
            continue
        run = stretch.length / stretch.treads
        for step in range(stretch.treads):
            front, top = stretch.start + step * run * stretch.direction, level + (step + 1) * rise
            tread = Stretch(front, stretch.direction, run - _OVER_A_NOSING, _SHARE * stretch.width)
            riser = replace(tread, start=front - _OVER_A_NOSING * stretch.direction, length=_OVER_A_NOSING)
            shape.box(riser.base, top - rise, top + _PILE, _SURFACE)
            shape.box(tread.base, top, top + _PILE, _SURFACE)
