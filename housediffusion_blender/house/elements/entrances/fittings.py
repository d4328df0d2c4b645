"""A lamp beside a door, and an inn's hanging sign."""

from ....catalog.styles import Style
from ...geometry.elevation import strut
from ...geometry.shape import Shape, rectangle
from ...geometry.sweeps import lathe
from .forecourt import Forecourt

_LAMP_ROOM = 0.6  # the wall that it needs beside the door
_SIGN_OFFSET = 0.75  # from the jamb


def add_lamp(shape: Shape, court: Forecourt, style: Style) -> None:
    """A lantern, or a bulkhead light where the furniture is of our time."""
    if max(court.free) < _LAMP_ROOM or style.entrance in ("arch", "portico"):
        return
    side = 1 if court.free[1] >= _LAMP_ROOM else -1
    wall, along, z = court.facade(shape), side * (court.half + 0.42), court.head - 0.42
    if style.furniture in ("modern", "industrial"):
        wall.board(along - 0.05, along + 0.05, z, z + 0.24, 0.09, "sash")
        wall.board(along - 0.035, along + 0.035, z + 0.03, z + 0.21, 0.1, "lamp", 0.09)
        return
    centre = wall.in_plan(along, 0.16)
    wall.board(along - 0.012, along + 0.012, z + 0.27, z + 0.295, 0.18, "gutter")
    lathe(shape, centre, 1.0, [(0.0, z - 0.03), (0.11, z), (0.0, z)], "gutter")
    lathe(shape, centre, 1.0, [(0.0, z), (0.09, z), (0.13, z + 0.18)], "lamp")
    lathe(shape, centre, 1.0, [(0.0, z + 0.18), (0.18, z + 0.18), (0.0, z + 0.29)], "gutter")


def add_sign(shape: Shape, court: Forecourt) -> None:
    """On an iron arm, with a tankard on both sides."""
    side = -1 if court.free[0] > _SIGN_OFFSET or -court.span[0] > court.span[1] else 1
    along = side * min(court.half + _SIGN_OFFSET, abs(court.span[side > 0]) - 0.05)
    arm = court.facade(shape).turned(along, to_start=True)
    top = court.head + 0.45
    arm.box(0.0, 1.15, top, top + 0.035, -0.016, 0.016, "gutter")
    arm.block(strut(complex(0.0, top - 0.35), complex(0.36, top + 0.01), 0.025), -0.011, 0.011, "gutter")
    for x in (0.5, 1.0):
        arm.box(x - 0.01, x + 0.01, top - 0.08, top, -0.008, 0.008, "gutter")
    low = top - 0.6
    arm.box(0.42, 1.08, low, top - 0.08, -0.02, 0.02, "beam")
    arm.box(0.46, 1.04, low + 0.04, top - 0.12, -0.024, 0.024, "awning")
    tankard = [complex(0.61, low + 0.1), complex(0.82, low + 0.1), complex(0.8, low + 0.37), complex(0.63, low + 0.37)]
    arm.block(tankard, -0.032, 0.032, "sign")
    arm.box(0.61, 0.82, low + 0.37, low + 0.43, -0.036, 0.036, "linen")
    for near, far in ((0.8 + 0.3j, 0.9 + 0.33j), (0.8 + 0.15j, 0.9 + 0.18j), (0.87 + 0.18j, 0.9 + 0.3j)):
        arm.block(rectangle(near + low * 1j, far + low * 1j), -0.028, 0.028, "sign")
