"""Finding the stair that fits a stack of linked rooms and leaves a way to each of their doors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from ..geometry.clearance import blocked_shifts, gaps, joined
from ..geometry.loops import Loop, Segment, all_sides, bounds, contains, sides, unit
from ..geometry.offset import without_repeats
from ..style import Style
from .stairs import Stair, Stretch, forms
from .storey import Ring, face_loop

_STEEPER = (35, 39, 43)  # degrees: what is tried when the style's run is too long for the room
_LADDERS = (55, 70)
_NARROWEST = 0.7
_WALLS_TRIED = 6


@dataclass(frozen=True)
class _Floor:
    """One room of the stack."""

    walls: Loop
    doors: list[Segment]  # on the walls' faces, with the room on their left


def fit_stair(rings: list[Ring], style: Style) -> Stair | None:
    """The easiest stair for rooms that stand one above the other. Every storey repeats it, which keeps the headroom."""
    floors = [
        _Floor(without_repeats(face_loop(ring)), [door for side in ring for door in side.doorways()]) for ring in rings
    ]
    risers = 2 * math.ceil(style.storey_height / style.step_rise / 2 - 1e-6)
    for clearance, runs in _compromises(style, style.storey_height / risers):
        if all(joined(_door_places(floor, clearance), [floor.walls], clearance / 2) for floor in floors if floor.doors):
            for run, offset in product(runs, (0.0, clearance)):
                for stair in _placements(floors, risers, run, clearance, offset, style):
                    if _leaves_a_way(floors, stair):
                        return stair
    return None


def shortcoming(stair: Stair | None, style: Style) -> str:
    """What keeps a player from walking up, if anything does."""
    if not stair:
        return "do not fit"
    if stair.run < 0.99 * min(style.step_run, _run_at(_STEEPER[-1], style.storey_height / stair.risers)):
        return "are as steep as a ladder"
    return "are narrower than a door" if stair.clearance < style.door_width else ""


def _run_at(slope: float, rise: float) -> float:
    return rise / math.tan(math.radians(slope))


def _compromises(style: Style, rise: float) -> Iterator[tuple[float, list[float]]]:
    """Clearances, each with the runs to try: steeper before narrower, and a ladder last."""

    def runs(slopes: tuple[int, ...]) -> list[float]:
        return [run for slope in slopes if (run := _run_at(slope, rise)) < style.step_run]

    narrowest = min(_NARROWEST, style.door_width)
    for clearance in dict.fromkeys(max(share * style.door_width, narrowest) for share in (1.0, 0.75, 0.0)):
        yield clearance, [style.step_run, *runs(_STEEPER)]
    yield narrowest, runs(_LADDERS)


def _placements(
    floors: list[_Floor], risers: int, run: float, clearance: float, offset: float, style: Style
) -> Iterator[Stair]:
    """Stairs along each wall, or `offset` from it, that stand clear of the walls and not in front of a door."""
    walls = list(dict.fromkeys(all_sides(floor.walls for floor in floors)))
    # Part of a wide opening may lie behind the stair.
    narrow = [(start, end) for floor in floors for start, end in floor.doors if abs(end - start) <= 2 * clearance]
    aprons = all_sides(Stretch((a + b) / 2, 1j * unit(b - a), clearance, abs(b - a)).base for a, b in narrow)
    found = []
    for start, end in sorted(sides(floors[0].walls), key=lambda wall: -round(abs(wall[1] - wall[0]), 2))[:_WALLS_TRIED]:
        inwards = 1j * unit(end - start)
        width = max(style.stair_width, clearance) + style.allowance(inwards)
        for x_axis in (unit(end - start), unit(start - end)):
            frame = start + offset * inwards, x_axis, inwards
            local_walls, local_aprons = _in_frame(walls, *frame), _in_frame(aprons, *frame)
            spans = sorted({round(corner.imag, 4) for corner, _ in local_walls}, reverse=True)
            for rank, stair in enumerate(forms(risers, run, clearance, width, spans)):
                found.append((stair.form != "U", rank, stair, frame, local_walls, local_aprons))
    for *_, stair, (origin, x_axis, y_axis), local_walls, local_aprons in sorted(found, key=lambda row: row[:2]):
        for shift in _shifts(stair, local_walls, local_aprons):
            placed = stair.placed(origin + shift * x_axis, x_axis, y_axis)
            middles = [part.middle for part in (placed.foot, *placed.stretches, placed.head)]
            if all(contains(sides(floor.walls), middle) for floor in floors for middle in middles):
                yield placed


def _in_frame(segments: list[Segment], origin: complex, x_axis: complex, y_axis: complex) -> list[Segment]:
    def local(point: complex) -> complex:
        return complex(((point - origin) / x_axis).real, ((point - origin) / y_axis).real)

    return [(local(start), local(end)) for start, end in segments]


def _shifts(stair: Stair, walls: list[Segment], aprons: list[Segment]) -> Iterator[float]:
    """Where along x a stair has room: a turn goes into the far corner, and a straight flight midway."""
    blocked = [span for part in stair.stretches for span in blocked_shifts(bounds(part.base), walls + aprons)]
    blocked += [span for part in (stair.foot, stair.head) for span in blocked_shifts(bounds(part.base), walls)]
    for low, high in reversed(gaps(blocked)):
        middle = (low + high) / 2
        yield from dict.fromkeys((middle, high, low) if stair.form == "straight" else (high, middle, low))


def _door_places(floor: _Floor, clearance: float) -> list[list[complex]]:
    """For each door, the points where someone who has come through it can stand."""
    places = []
    for start, end in floor.doors:
        along, slack = unit(end - start), abs(abs(end - start) - clearance) / 2
        middle = (start + end) / 2 + 0.5j * clearance * along
        places.append([middle + along * shift for shift in {0.0, -slack, slack}])
    return places


def _leaves_a_way(floors: list[_Floor], stair: Stair) -> bool:
    for number, floor in enumerate(floors):
        places = _door_places(floor, stair.clearance)
        places += [[stair.foot.middle]] * (number < len(floors) - 1) + [[stair.head.middle]] * (number > 0)
        if not joined(places, [floor.walls, stair.outline[::-1]], stair.clearance / 2):
            return False
    return True
