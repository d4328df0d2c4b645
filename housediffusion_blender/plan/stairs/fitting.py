"""Finding the stairs that fit a stairwell and leave a way to each of its doors.

Every storey repeats one stair, which keeps the headroom.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..geometry.clearance import blocked_shifts, gaps, joined
from ..geometry.loops import Loop, Segment, all_sides, bounds, contains, sides, unit
from .forms import STRAIGHT, U_SHAPED, Stair, StairSize, apron, forms

_WALLS_TRIED = 6
_WIDE_OPENING = 2  # times the clearance; part of a wider one may lie behind the stair


@dataclass(frozen=True)
class Floor:
    """One room of a stairwell, inside its walls."""

    walls: Loop
    doors: list[Segment]  # on the walls, with the room on their left


@dataclass(frozen=True)
class _Frame:
    """A wall, or a line beside it, as the x axis, with y into the room."""

    origin: complex
    x_axis: complex
    y_axis: complex
    walls: list[Segment]
    aprons: list[Segment]  # around the floor in front of the doors

    @cached_property
    def local_walls(self) -> list[Segment]:
        return self._local(self.walls)

    @cached_property
    def local_obstacles(self) -> list[Segment]:
        return self.local_walls + self._local(self.aprons)

    def spans(self) -> list[float]:
        """How far the room reaches from the axis at each of its corners, farthest first."""
        return sorted({round(corner.imag, 4) for corner, _ in self.local_walls}, reverse=True)

    def _local(self, segments: list[Segment]) -> list[Segment]:
        def local(point: complex) -> complex:
            return complex(((point - self.origin) / self.x_axis).real, ((point - self.origin) / self.y_axis).real)

        return [(local(start), local(end)) for start, end in segments]


def fitting_stairs(
    floors: list[Floor], size: StairSize, allowance: Callable[[complex], float] = lambda _: 0.0, grows: bool = False
) -> Iterator[Stair]:
    """The stairs that fit, best first.

    `allowance` gives a flight's extra width beside a wall of some direction. One that `grows` may fill its room.
    """
    for stair in placements(floors, size, allowance, grows):
        if serves(floors, stair):
            yield stair


def placements(
    floors: list[Floor],
    size: StairSize,
    allowance: Callable[[complex], float] = lambda _: 0.0,
    grows: bool = False,
    free_standing: bool = True,
) -> Iterator[Stair]:
    """Stairs along the walls, then a passage away from them, that are clear of the walls and in front of no door."""
    boundaries = [sides(floor.walls) for floor in floors]
    for inset in (0.0, size.clearance) if free_standing else (0.0,):
        options = []
        for frame in _frames(floors, size.clearance, inset):
            widened = replace(size, width=max(size.width, size.clearance) + allowance(frame.y_axis))
            for rank, stair in enumerate(_forms(widened, tuple(frame.spans()) if grows else ())):
                options.append((stair.form != U_SHAPED, rank, stair, frame))
        for *_, stair, frame in sorted(options, key=lambda option: option[:2]):
            for shift in _shifts(stair, frame):
                placed = stair.placed(frame.origin + shift * frame.x_axis, frame.x_axis, frame.y_axis)
                middles = [stretch.middle for stretch in (placed.foot, *placed.stretches, placed.head)]
                if all(contains(boundary, middle) for boundary in boundaries for middle in middles):
                    yield placed


def serves(floors: list[Floor], stair: Stair) -> bool:
    """Whether a stair leaves a way on every floor."""
    return all(leaves_a_way(floors, number, stair) for number in range(len(floors)))


def distinct_floors(floors: list[Floor]) -> list[Floor]:
    """The lowest, the highest, and one of each kind between them: they hold the same stairs as all do."""
    between = [floor for number, floor in enumerate(floors[1:-1], 1) if floor not in floors[1:number]]
    return [floors[0], *between, floors[-1]] if len(floors) > 1 else floors


def leaves_a_way(floors: list[Floor], number: int, stair: Stair) -> bool:
    """Whether one can walk between all the doors of a floor and the ends that the stair has there."""
    floor = floors[number]
    places = _door_places(floor, stair.clearance)
    if number < len(floors) - 1:
        places.append([stair.foot.middle])
    if number > 0:
        places.append([stair.head.middle])
    barriers = [floor.walls, *(stretch.base[::-1] for stretch in stair.stretches)]
    return joined(places, barriers, stair.clearance / 2)


def doors_are_joined(floors: list[Floor], clearance: float) -> bool:
    """Whether there is a way of that width between the doors of each floor before any stair stands in it."""
    return all(joined(_door_places(floor, clearance), [floor.walls], clearance / 2) for floor in floors)


@lru_cache(maxsize=64)  # every wall of every stairwell tries the same few
def _forms(size: StairSize, spans: tuple[float, ...]) -> tuple[Stair, ...]:
    return tuple(forms(size, list(spans)))


def _frames(floors: list[Floor], clearance: float, inset: float) -> Iterator[_Frame]:
    """Both ways along each of the longest walls."""
    walls = list(dict.fromkeys(all_sides(floor.walls for floor in floors)))
    aprons = all_sides(
        apron((start, end), clearance)
        for floor in floors
        for start, end in floor.doors
        if abs(end - start) <= _WIDE_OPENING * clearance
    )
    longest = sorted(sides(floors[0].walls), key=lambda wall: -round(abs(wall[1] - wall[0]), 2))
    for start, end in longest[:_WALLS_TRIED]:
        inwards = 1j * unit(end - start)
        for x_axis in (unit(end - start), unit(start - end)):
            yield _Frame(start + inset * inwards, x_axis, inwards, walls, aprons)


def _shifts(stair: Stair, frame: _Frame) -> Iterator[float]:
    """Where along x a stair has room: a turn goes into the far corner, and a straight flight midway."""
    blocked = []
    for stretch in stair.stretches:
        blocked += blocked_shifts(bounds(stretch.base), frame.local_obstacles)
    for stretch in (stair.foot, stair.head):
        blocked += blocked_shifts(bounds(stretch.base), frame.local_walls)
    for low, high in reversed(gaps(blocked)):
        middle = (low + high) / 2
        yield from dict.fromkeys((middle, high, low) if stair.form == STRAIGHT else (high, middle, low))


def _door_places(floor: Floor, clearance: float) -> list[list[complex]]:
    """For each door, the points where someone who has come through it can stand."""
    places = []
    for start, end in floor.doors:
        along = unit(end - start)
        slack = abs(abs(end - start) - clearance) / 2
        middle = (start + end) / 2 + 0.5j * clearance * along
        places.append([middle + along * shift for shift in (0.0, -slack, slack)])
    return places
