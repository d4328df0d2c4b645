"""What a style makes of a straight flight: nosings and strings, or open treads between two steel strings."""

from ....plan.stairs.forms import WAIST, Stretch
from ...geometry.elevation import Elevation
from ...geometry.shape import Shape

OPEN_KINDS = {"slabs": 0.06, "steel": 0.03}  # the thickness of their treads

_NOSING = (0.028, 0.035)  # how far it stands out, and its thickness
_STRING, _PROUD = 0.035, 0.003  # its thickness, and how far it stands out from the flight's side
_OVER_THE_NOSINGS = 0.05


def add_joinery(shape: Shape, flight: Stretch, level: float, rise: float, kind: str) -> None:
    if kind == "plain":
        return
    run, half = flight.length / flight.treads, flight.width / 2
    risers = Elevation(shape, flight.start, 1j * flight.direction)  # which looks down the flight
    reach, thickness = _NOSING
    for step in range(flight.treads):
        top, face = level + (step + 1) * rise, -step * run
        if kind in OPEN_KINDS:
            risers.box(-half + 0.01, half - 0.01, top - OPEN_KINDS[kind], top, face - run, face + reach, "tread")
        else:
            risers.board(-half - 0.002, half + 0.002, top - thickness, top, face + reach, "tread", face - run)
    if kind == "masonry":
        return
    climb, first = complex(flight.length, flight.treads * rise), complex(0.0, level)
    foot, head = first - (WAIST + 0.01) * 1j, first + (rise + _OVER_THE_NOSINGS) * 1j
    string = [foot, foot + climb, head + climb, head]
    side = Elevation(shape, flight.start + 0.002 * flight.direction, flight.direction)
    side.block(string, half - _STRING, half + _PROUD, "stair")
    side.block(string, -half - _PROUD, -half + _STRING, "stair")
