"""The way from the ground up to a door."""

import math

from ....catalog.settings import Settings
from ...geometry.shape import Shape, lifted
from .forecourt import Forecourt

_RISE, _RUN = 0.16, 0.32
_NOSING, _TREAD = 0.025, 0.045  # how far a tread stands out, and its thickness
_WIDEST_FLIGHT = 0.45  # beyond each jamb
_RAMP_GRADIENT, _LONGEST_RAMP, _STEEPEST_RAMP = 0.16, 2.5, 0.6
_INTO_THE_WALL = -0.004
_BURIED = 0.03
_LOWEST = 0.06  # a door that is less high above the ground needs nothing


def add_steps(shape: Shape, court: Forecourt, landing: tuple[float, float, float], settings: Settings) -> None:
    """A landing with this start, end and depth, and a flight down from it in front of the door."""
    drop = court.floor - court.foot
    if drop < _LOWEST:
        return
    wall, bottom = court.facade(shape).coursed(), court.foot - _BURIED
    start, end, depth = landing

    def add_step(first: float, last: float, top: float, back: float, front: float) -> None:
        wall.box(first + _NOSING, last - _NOSING, bottom, top - _TREAD, back, front - _NOSING, "plinth")
        wall.box(first, last, top - _TREAD, top, back, front, "step")

    add_step(start, end, court.floor, _INTO_THE_WALL, depth)
    shape.solid([wall.base(start, end, 0.0, depth)], bottom, court.floor)
    risers = math.ceil(drop / min(_RISE, settings.step_rise) - 1e-6)
    first, last = max(start, -court.half - _WIDEST_FLIGHT), min(end, court.half + _WIDEST_FLIGHT)
    for step in range(1, risers):
        back = depth + (step - 1) * _RUN
        add_step(first, last, court.floor - drop * step / risers, back - _NOSING, back + _RUN)
    _add_slope_hull(shape, court, (first, last), depth, depth + risers * _RUN)


def add_ramp(shape: Shape, court: Forecourt) -> None:
    """For wheels."""
    drop = court.floor - court.foot
    if drop < _LOWEST:
        return
    length = max(min(drop / _RAMP_GRADIENT, _LONGEST_RAMP), drop / _STEEPEST_RAMP)
    start, end = court.reach(0.15)
    bottom = court.foot - _BURIED
    section = [bottom * 1j, complex(length, bottom), complex(length, court.foot + 0.004), court.floor * 1j]
    court.facade(shape).moved(_INTO_THE_WALL).coursed().turned(start, to_start=True).block(
        section, start - end, 0.0, "step"
    )
    _add_slope_hull(shape, court, (start, end), 0.0, length)


def _add_slope_hull(shape: Shape, court: Forecourt, span: tuple[float, float], back: float, front: float) -> None:
    base = court.facade(shape).base(*span, back, front)
    heights = (court.floor, court.floor, court.foot, court.foot)
    top = [(point.real, point.imag, height) for point, height in zip(base, heights, strict=True)]
    shape.hulls.append((top, lifted(base, court.foot - _BURIED)))
