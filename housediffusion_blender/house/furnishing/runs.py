"""A run of counters along a wall, which holds units such as a sink and a stove."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from ...catalog.props import Prop
from .floor import Floor
from .stretches import Stretch, Wall
from .zones import Placed

_MODULE = 0.1  # counters are cut to a multiple of this, so that few meshes serve
_NARROWEST, _WIDEST = 0.5, 2.0  # of a counter, as multiples of its usual width
_LENGTH_FOR_AREA = 1.15  # times the root of the room's area
_LONGEST = 9.0  # counters of usual width
_SHORTEST = 1.5  # of a run without units
_SHORTER = (1.0, 0.8, 0.6, 0.0)  # shares of its length that are tried

# What a run gains or loses.
_FOR_LENGTH = 3.0  # if it is as long as is wanted
_IN_A_CORNER = 1.0
_TURNS_THE_CORNER = 4.0
_SINK_AT_A_WINDOW = 1.5
_STOVE_AT_A_WINDOW = -1.5
_UNIT_AT_THE_END = -0.6
_WHIM = 0.6

# How the counters are shared out before, between and after two units.
_SHARES = ((1, 1, 1), (2, 1, 1), (1, 1, 2), (1, 2, 1), (0, 1, 1), (1, 1, 0), (0, 1, 0))


def possible_runs(floor: Floor, counter: Prop, units: list[Prop], chance: random.Random) -> Iterator[list[Placed]]:
    """Best first."""
    depth = max(prop.depth for prop in (counter, *units))
    front = max(floor.front_of(prop) for prop in (counter, *units))
    least = sum(unit.width for unit in units) + counter.width * (
        _SHORTEST if not units else 1 if counter.asset else _NARROWEST
    )
    wanted = max(min(_LENGTH_FOR_AREA * math.sqrt(floor.site.area), _LONGEST * counter.width), least + counter.width)
    heights = 0.0, max(prop.height + prop.top for prop in (counter, *units))
    scored = []
    for wall in floor.walls:
        for stretch in wall.stretches(floor.zones, least, depth, front, heights, floor.layers_for(counter)):
            for start, length, score in _cuts(stretch, wanted, least, counter.width):
                has_window = any(low < start + length and high > start for low, high, _ in wall.panes())
                score += _SINK_AT_A_WINDOW * bool(units and has_window) / 2 + _WHIM * chance.random()
                scored.append((score, start, length, start > stretch.start, wall))
    for _, start, length, from_the_end, wall in sorted(scored, key=lambda entry: -entry[0]):
        row = max(_rows(counter, units, length), key=lambda row: _merit(row, wall, start) + chance.random() / 10)
        reached = start + (length - sum(prop.width for prop in row) if from_the_end else 0.0)
        run = []
        for prop in row:
            run.append(Placed(prop, wall.at(reached + prop.width / 2, prop.depth / 2), wall.facing))
            reached += prop.width
        yield run


def _cuts(stretch: Stretch, wanted: float, least: float, usual: float) -> Iterator[tuple[float, float, float]]:
    """Starts and lengths, each with what it gains. A run that would leave a useless gap fills its stretch."""
    whole = stretch.end - stretch.start
    longest = whole if whole < wanted + usual else wanted
    for length in dict.fromkeys(max(share * longest, least) for share in _SHORTER):
        gain = _FOR_LENGTH * min(length / wanted, 1.0)
        for start, kind in ((stretch.start, stretch.before), (stretch.end - length, stretch.after)):
            yield start, length, gain + {"wall": _IN_A_CORNER, "counter": _TURNS_THE_CORNER}.get(kind, 0.0)


def _rows(counter: Prop, units: list[Prop], length: float) -> Iterator[list[Prop]]:
    """The ways to fill a length."""
    module = counter.width if counter.asset else _MODULE
    modules = int((length - sum(unit.width for unit in units)) / module + 1e-6)
    if not units:
        yield _counters(counter, modules * module)
        return
    for shares in _SHARES if len(units) == 2 else ((1,) * (len(units) + 1), (1,) + (0,) * len(units)):
        counts = [modules * share // sum(shares) for share in shares]
        counts[shares.index(max(shares))] += modules - sum(counts)
        is_plainest = sum(shares) == 1
        if not is_plainest and any(0 < count * module < _NARROWEST * counter.width - 1e-6 for count in counts):
            continue
        for order in permutations(units) if len(units) == 2 else (units,):
            row = _counters(counter, counts[0] * module)
            for unit, count in zip(order, counts[1:], strict=True):
                row += [unit, *_counters(counter, count * module)]
            yield row


def _counters(counter: Prop, length: float) -> list[Prop]:
    """Of that length in all."""
    if counter.asset:
        return [counter] * round(length / counter.width)
    modules, count = round(length / _MODULE), math.ceil(length / (_WIDEST * counter.width) - 1e-6)
    widths = [(modules + number) // count * _MODULE for number in range(count)]
    return [_cut(counter, round(width, 3)) for width in widths]


@lru_cache(maxsize=256)
def _cut(counter: Prop, width: float) -> Prop:
    return replace(counter, width=width)


def _merit(row: list[Prop], wall: Wall, start: float) -> float:
    merit = _UNIT_AT_THE_END * (bool(row[0].use) + bool(row[-1].use))
    panes = wall.panes()
    for prop in row:
        if prop.use and any(low < start + prop.width / 2 < high for low, high, _ in panes):
            merit += _SINK_AT_A_WINDOW if prop.type == "sink" else _STOVE_AT_A_WINDOW
        start += prop.width
    return merit
