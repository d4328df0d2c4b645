"""Squaring a drawing's walls, and bringing together those that nearly meet."""

from collections import Counter

import numpy as np

from model_server.floorplan import stairs
from model_server.floorplan.geometry import TOLERANCE
from model_server.floorplan.layout import OUTSIDE, Conditioning, following
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.floorplan.validity import AREA_TOLERANCE, MIN_PASSAGE, MIN_WALL
from model_server.repair.doors import wall_needed
from model_server.repair.slants import stand_in
from model_server.repair.solver import PRECISION, AreaDemand, WallSolver

MEETING = 0.8  # metres; facing walls nearer than this were meant to be one
DOOR_REACH = 1.8  # how far walls may move to make room for a door


class Walls:
    """The walls of loops with an even number of corners, each made horizontal or vertical by turns."""

    def __init__(self, loops: list[np.ndarray]) -> None:
        loops = [_horizontal_first(loop) for loop in loops]
        sizes = np.array([len(loop) for loop in loops])
        self.first = np.cumsum(sizes) - sizes
        self.loop = np.repeat(np.arange(len(loops)), sizes)
        index, start, size = np.arange(sizes.sum()), self.first[self.loop], sizes[self.loop]
        self.after, self.before = start + (index + 1 - start) % size, start + (index - 1 - start) % size
        self.axis = 1 - index % 2  # of the coordinate that places the wall
        corners = np.concatenate(loops)
        self.position = (corners[index, self.axis] + corners[self.after, self.axis]) / 2
        run = self.position[self.after] - self.position[self.before]
        self.length, self.outward = np.abs(run), np.sign(run) * (1 - 2 * self.axis)
        # The walls that end each wall, at its lower and its higher end.
        self.low, self.high = np.where(run > 0, self.before, self.after), np.where(run > 0, self.after, self.before)

        low, high = self.position[self.low], self.position[self.high]
        self.shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
        self.ahead = self.position - self.position[:, None]
        self.parallel = self.axis[:, None] == self.axis
        # Row: a wall with its room below it. Column: a wall with its room above it.
        self.facing = self.parallel & (self.outward[:, None] > 0) & (self.outward < 0)
        self.same_loop = self.loop[:, None] == self.loop

    def of(self, loop: int) -> list[int]:
        return np.flatnonzero(self.loop == loop).tolist()

    def loops(self, position: np.ndarray) -> list[np.ndarray]:
        own, before = position[:, None], position[self.before, None]
        return np.split(np.where(self.axis[:, None] == [0, 1], own, before), self.first[1:])


def snap(loops: list[np.ndarray], drawn_doors: np.ndarray, conditioning: Conditioning) -> list[np.ndarray] | None:
    """The rooms with exact walls, or None if a door's two rooms lie too far apart."""
    rooms, controls = len(loops), conditioning.controls
    # Run backwards, the bounds are a fixed room that lies all around the others.
    walls = Walls(loops if controls.bounds is None else [*loops, stand_in(controls.bounds)[::-1]])
    fixed = np.isin(walls.loop, [*controls.locks, rooms])
    solver = WallSolver(walls.position.tolist(), np.where(fixed, np.inf, walls.length + 0.1).tolist())
    _keep_shapes(walls, solver, conditioning)
    if not _make_room_for_doors(walls, solver, drawn_doors, conditioning):
        return None
    _close_up(walls, solver)
    return walls.loops(solver.solve()[: len(walls.loop)])[:rooms]


def _horizontal_first(loop: np.ndarray) -> np.ndarray:
    runs = np.abs(following(loop) - loop) @ [1, -1]
    return loop if runs[::2].sum() >= runs[1::2].sum() else following(loop)


def _keep_shapes(walls: Walls, solver: WallSolver, conditioning: Conditioning) -> None:
    controls, rooms = conditioning.controls, len(conditioning.types)
    for wall, (room, length) in enumerate(zip(walls.loop.tolist(), walls.length.tolist(), strict=True)):
        if length >= MIN_WALL - TOLERANCE or room in controls.corners:
            solver.keep_apart(walls.low[wall], walls.high[wall], MIN_WALL)
    sizes = np.bincount(walls.loop)
    across = walls.facing & walls.same_loop & (walls.shared > 0) & (walls.ahead < 0) & (walls.loop < rooms)
    for high, low in np.argwhere(across).tolist():
        room = walls.loop[low]
        free = sizes[room] == 4 and room not in controls.areas
        if free or -walls.ahead[high, low] >= MIN_WALL:
            solver.keep_apart(low, high, ROOM_TYPES[conditioning.types[room]].min_width if free else MIN_PASSAGE)
    for room in controls.stairwells:
        own = walls.of(room)[:2]
        for wall, length in zip(sorted(own, key=walls.length.__getitem__), (stairs.WIDTH, stairs.LENGTH), strict=True):
            solver.keep_apart(walls.low[wall], walls.high[wall], length)
    for room, point in controls.pins.items():
        _reach_pin(walls, solver, room, point)
    for room, name in enumerate(conditioning.types):
        least, most = ROOM_TYPES[name].area
        if room in controls.areas:
            least, most = (controls.areas[room] * (1 + side * AREA_TOLERANCE / 2) for side in (-1, 1))
        else:
            least, most = 1.03 * least, 0.98 * (most or np.inf)
        solver.areas.append(AreaDemand(walls.of(room), least, most))


def _reach_pin(walls: Walls, solver: WallSolver, room: int, point: np.ndarray) -> None:
    """Bring the walls that just miss a pin out to it."""
    for wall in walls.of(room):
        axis, outward = walls.axis[wall], walls.outward[wall]
        low, high = walls.position[[walls.low[wall], walls.high[wall]]]
        if abs(point[axis] - walls.position[wall]) < MEETING and low - MEETING < point[1 - axis] < high + MEETING:
            pin = solver.fixed_line(point[axis])
            solver.keep_apart(*((pin, wall) if outward > 0 else (wall, pin)), PRECISION)


def _make_room_for_doors(walls: Walls, solver: WallSolver, drawn: np.ndarray, conditioning: Conditioning) -> bool:
    needs: Counter[tuple[int, int]] = Counter()
    middles = {}
    for index, (a, b, _) in enumerate(conditioning.links):
        if b != OUTSIDE and not (a in conditioning.controls.locks and b in conditioning.controls.locks):
            needs[a, b] += wall_needed(conditioning, index)  # type: ignore[assignment]
            middles[a, b] = drawn[index].mean(0)
    highs, lows = np.nonzero(walls.facing & ~walls.same_loop)
    below, above, meetings = walls.loop[highs], walls.loop[lows], []
    for (a, b), need in needs.items():
        between = ((below == a) & (above == b)) | ((below == b) & (above == a))
        i, j = highs[between], lows[between]
        effort = np.abs(walls.ahead[i, j]) + np.maximum(need - walls.shared[i, j], 0)
        if not len(effort) or effort.min() > DOOR_REACH:
            return False
        best = np.argmin(effort + 0.1 * np.abs(walls.position[i] - middles[a, b][walls.axis[i]]))
        pair = [int(i[best]), int(j[best])]
        meetings.append(pair)
        for low in walls.low[pair].tolist():
            for high in walls.high[pair].tolist():
                solver.keep_apart(low, high, need)
    for pair in meetings:
        solver.join(*pair)
    return True


def _close_up(walls: Walls, solver: WallSolver) -> None:
    """Join walls across thin gaps and overlaps and at small jogs, nearest first; keep the rest from crossing."""
    distance = np.abs(walls.ahead)
    opposed = walls.facing & (walls.shared > TOLERANCE)
    # Where two rooms overlap at a corner, the shallower overlap is the one to undo.
    meeting = opposed & ~walls.same_loop & (distance < MEETING) & (walls.ahead >= -walls.shared)
    jog = np.triu(walls.parallel, 1) & (distance < MIN_WALL - TOLERANCE) & (walls.shared > -MIN_WALL)
    pairs = np.argwhere(meeting | jog)
    for a, b in pairs[np.argsort(distance[meeting | jog], kind="stable")].tolist():
        solver.join(a, b)
    for low, high in np.argwhere(opposed & (walls.ahead >= 0) & (walls.ahead < 2)).tolist():
        solver.keep_apart(low, high, 0)
