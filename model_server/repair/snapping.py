"""Squaring a sample's walls, and bringing together those that nearly meet."""

from collections import defaultdict
from itertools import product

import numpy as np

from model_server.floorplan.comfort import comfortable_areas
from model_server.floorplan.garages import CAR_DOOR, CAR_LENGTH, garages
from model_server.floorplan.geometry import TOLERANCE
from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout, following
from model_server.floorplan.validity import AREA_TOLERANCE, MIN_PASSAGE, MIN_WALL
from model_server.repair.doors import JAMB, wall_needed
from model_server.repair.solver import PRECISION, AreaDemand, WallSolver

# In metres:
MEETING = 0.8  # facing walls nearer than this were meant to be one
GRAZING = 0.2  # walls that lie side by side for less only pass each other
LEDGE = 0.95
DOOR_REACH = 1.8  # how far walls may move to make room for a door
GARAGE_REACH = 2.0  # how much a garage may grow to take a car
GARAGE_DEPTH = CAR_LENGTH + 0.2  # the walls take some of it
CROSSING_REACH = 2.0  # facing walls nearer than this are kept from passing each other
LEAST_WEIGHT = 0.1  # a wall resists moving by its length and this

DRAWN_DOOR_PULL = 0.1  # how much the place of a drawn door counts in choosing its wall
COMFORT_MARGINS = (1.03, 0.98)  # areas aim inside their comfortable range, since walls are rounded afterwards


class WallTable:
    """The walls of loops with an even number of corners, each made horizontal or vertical by turns."""

    def __init__(self, loops: list[np.ndarray]) -> None:
        loops = [_horizontal_first(loop) for loop in loops]
        sizes = np.array([len(loop) for loop in loops])
        self.first = np.cumsum(sizes) - sizes
        self.loop = np.repeat(np.arange(len(loops)), sizes)
        index = np.arange(sizes.sum())
        start, size = self.first[self.loop], sizes[self.loop]
        self.after = start + (index + 1 - start) % size
        self.before = start + (index - 1 - start) % size
        self.axis = 1 - index % 2  # of the coordinate that places the wall
        corners = np.concatenate(loops)
        self.position = (corners[index, self.axis] + corners[self.after, self.axis]) / 2
        run = self.position[self.after] - self.position[self.before]
        self.length = np.abs(run)
        self.outward = np.sign(run) * (1 - 2 * self.axis)
        # The walls that end each wall, at its lower and its higher end.
        self.low = np.where(run > 0, self.before, self.after)
        self.high = np.where(run > 0, self.after, self.before)

        # For each pair of walls: the length along which they lie side by side, and how far the second is ahead.
        low, high = self.position[self.low], self.position[self.high]
        self.shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
        self.ahead = self.position - self.position[:, None]
        self.parallel = self.axis[:, None] == self.axis
        # Row: a wall with its room below it. Column: a wall with its room above it.
        self.facing = self.parallel & (self.outward[:, None] > 0) & (self.outward < 0)
        self.same_loop = self.loop[:, None] == self.loop

    def of(self, loop: int) -> list[int]:
        """The walls of one loop, in order."""
        return np.flatnonzero(self.loop == loop).tolist()

    def loops(self, position: np.ndarray) -> list[np.ndarray]:
        """The loops, with the walls at other positions."""
        own, before = position[:, None], position[self.before, None]
        return np.split(np.where(self.axis[:, None] == [0, 1], own, before), self.first[1:])


def snap(sample: Layout, conditioning: Conditioning) -> Layout | None:
    """The sample with exact walls, or None if a door's two rooms lie too far apart.

    Bounds must follow the axes. They stand still, and take the place of the sample's envelope, which moves.
    """
    rooms, bounds = len(sample.rooms), conditioning.controls.bounds
    around = sample.envelope if bounds is None else bounds
    # Run backwards, an outline is one more room, which lies all around the others.
    walls = WallTable(sample.rooms if around is None else [*sample.rooms, around[::-1]])
    fixed = np.isin(walls.loop, [*conditioning.controls.locks])
    if bounds is not None:
        fixed |= walls.loop == rooms
    solver = WallSolver(walls.position.tolist(), np.where(fixed, np.inf, walls.length + LEAST_WEIGHT).tolist())
    if bounds is None:
        _level_ledges(walls, solver, rooms)
    _keep_shapes(walls, solver, conditioning)
    _make_room_for_stairs(walls, solver, conditioning)
    for room, entrances in garages(conditioning).items():
        _make_room_for_a_car(walls, solver, conditioning, room, entrances)
    for room, point in conditioning.controls.pins.items():
        _reach_pin(walls, solver, room, point)
    _keep_areas(walls, solver, conditioning)
    if not _make_room_for_doors(walls, solver, sample.doors, conditioning):
        return None
    _close_up(walls, solver)
    loops = walls.loops(solver.solve()[: len(walls.loop)])
    has_envelope = around is not None and bounds is None
    return Layout(loops[:rooms], sample.doors, loops[rooms][::-1] if has_envelope else None)


def _horizontal_first(loop: np.ndarray) -> np.ndarray:
    runs = np.abs(following(loop) - loop)
    flatness = runs[:, 0] - runs[:, 1]
    return loop if flatness[::2].sum() >= flatness[1::2].sum() else following(loop)


def _level_ledges(walls: WallTable, solver: WallSolver, envelope: int) -> None:
    """A step in the envelope that is too shallow for a wing looks like a mistake."""
    for wall in np.flatnonzero((walls.loop == envelope) & (walls.length < LEDGE)):
        if walls.outward[walls.low[wall]] == walls.outward[walls.high[wall]]:
            solver.join(walls.low[wall], walls.high[wall])


def _keep_long(walls: WallTable, solver: WallSolver, wall: int, length: float) -> None:
    solver.keep_apart(walls.low[wall], walls.high[wall], length)


def _keep_shapes(walls: WallTable, solver: WallSolver, conditioning: Conditioning) -> None:
    """No wall becomes too short, and no room too narrow."""
    controls = conditioning.controls
    types = conditioning.room_types()
    for wall, (room, length) in enumerate(zip(walls.loop.tolist(), walls.length.tolist(), strict=True)):
        if length >= MIN_WALL - TOLERANCE or room in controls.corners:
            _keep_long(walls, solver, wall, MIN_WALL)
    sizes = np.bincount(walls.loop)
    across = walls.facing & walls.same_loop & (walls.shared > 0) & (walls.ahead < 0) & (walls.loop < len(types))
    for high, low in np.argwhere(across).tolist():
        room = walls.loop[low]
        free = sizes[room] == 4 and room not in controls.areas
        if free or -walls.ahead[high, low] >= MIN_WALL:
            solver.keep_apart(low, high, types[room].min_width if free else MIN_PASSAGE)
        if room in controls.min_widths:
            solver.keep_apart(low, high, controls.min_widths[room])


def _keep_areas(walls: WallTable, solver: WallSolver, conditioning: Conditioning) -> None:
    for room, room_type in enumerate(conditioning.room_types()):
        if area := conditioning.controls.areas.get(room):
            least, most = area * (1 - AREA_TOLERANCE / 2), area * (1 + AREA_TOLERANCE / 2)
        else:
            least, most = comfortable_areas(room_type, conditioning.controls.min_widths.get(room, 0))
            least, most = COMFORT_MARGINS[0] * least, COMFORT_MARGINS[1] * most
        solver.areas.append(AreaDemand(walls.of(room), least, most))


def _make_room_for_stairs(walls: WallTable, solver: WallSolver, conditioning: Conditioning) -> None:
    for room, stairwell in conditioning.controls.stairwells.items():
        own = walls.of(room)
        if stairwell.size and len(own) == 4:
            for wall, length in zip(sorted(own[:2], key=walls.length.__getitem__), stairwell.size, strict=True):
                _keep_long(walls, solver, wall, length)


def _make_room_for_a_car(
    walls: WallTable, solver: WallSolver, conditioning: Conditioning, room: int, entrances: list[int]
) -> None:
    """Deepen a garage behind whichever outer wall needs it least."""
    others = (walls.loop != room) & (walls.loop < len(conditioning.types))
    facing = (walls.facing | walls.facing.T) & (walls.shared > 0)
    options = []
    for wall in walls.of(room):
        beyond = walls.ahead[wall] * walls.outward[wall]
        covered = walls.shared[wall, facing[wall] & others & (beyond > -MEETING) & (beyond < CAR_LENGTH)].sum()
        backs = np.flatnonzero(facing[wall] & (walls.loop == room) & (beyond < 0))
        if len(backs) and (not entrances or walls.length[wall] - covered >= CAR_DOOR):
            back = int(backs[walls.shared[wall, backs].argmax()])
            options.append((GARAGE_DEPTH - abs(walls.ahead[wall, back]), wall, back))
    lack, front, back = min(options, default=(np.inf, 0, 0))
    if lack <= GARAGE_REACH:
        low, high = sorted((front, back), key=walls.position.__getitem__)
        solver.keep_apart(low, high, GARAGE_DEPTH)
        _keep_long(walls, solver, front, CAR_DOOR + 2 * JAMB)


def _reach_pin(walls: WallTable, solver: WallSolver, room: int, point: np.ndarray) -> None:
    """Bring the walls that just miss a pin out to it."""
    for wall in walls.of(room):
        axis = walls.axis[wall]
        low, high = walls.position[[walls.low[wall], walls.high[wall]]]
        if abs(point[axis] - walls.position[wall]) < MEETING and low - MEETING < point[1 - axis] < high + MEETING:
            pin = solver.fixed_line(point[axis])
            lower, higher = (pin, wall) if walls.outward[wall] > 0 else (wall, pin)
            solver.keep_apart(lower, higher, PRECISION)


def _make_room_for_doors(walls: WallTable, solver: WallSolver, drawn: np.ndarray, conditioning: Conditioning) -> bool:
    """Join a wall of each pair of rooms that a door joins. False if a pair has no two walls near enough."""
    locks = conditioning.controls.locks
    needs: dict[tuple[int, int], float] = defaultdict(float)
    middles, drawn_middles = {}, drawn.mean(1)
    for number, (a, b, _) in enumerate(conditioning.links):
        if b != OUTSIDE and not (a in locks and b in locks):
            pair = min(a, b), max(a, b)
            needs[pair] += wall_needed(conditioning, number)
            middles[pair] = drawn_middles[number]
    highs, lows = np.nonzero(walls.facing & ~walls.same_loop)
    door_of = np.full((len(walls.first),) * 2, -1)
    for door, (a, b) in enumerate(needs):
        door_of[a, b] = door_of[b, a] = door
    doors = door_of[walls.loop[highs], walls.loop[lows]]  # that each pair of facing walls could hold
    highs, lows, doors = highs[doors >= 0], lows[doors >= 0], doors[doors >= 0]
    lacks = np.array([*needs.values()])[doors] - walls.shared[highs, lows]
    efforts = np.abs(walls.ahead[highs, lows]) + np.maximum(lacks, 0)
    if len(np.unique(doors[efforts <= DOOR_REACH])) < len(needs):
        return False
    drawn_at = np.reshape([*middles.values()], (-1, 2))[doors, walls.axis[highs]]
    ranked = np.lexsort([efforts + DRAWN_DOOR_PULL * np.abs(walls.position[highs] - drawn_at), doors])
    best = ranked[np.unique(doors[ranked], return_index=True)[1]]
    meetings = np.stack([highs[best], lows[best]], 1)
    for starts, ends, need in zip(
        walls.low[meetings].tolist(), walls.high[meetings].tolist(), needs.values(), strict=True
    ):
        for low, high in product(starts, ends):
            solver.keep_apart(low, high, need)
    for one, other in meetings.tolist():
        solver.join(one, other)
    return True


def _close_up(walls: WallTable, solver: WallSolver) -> None:
    """Join walls across thin gaps and overlaps and at small jogs, nearest first; keep the rest from crossing."""
    distance = np.abs(walls.ahead)
    opposed = walls.facing & (walls.shared > TOLERANCE)
    # Where two rooms overlap at a corner, the shallower overlap is the one to undo.
    meeting = opposed & ~walls.same_loop & (distance < MEETING) & (walls.ahead >= -walls.shared)
    meeting &= walls.shared > np.minimum(distance, GRAZING)
    jog = np.triu(walls.parallel, 1) & (distance < MIN_WALL - TOLERANCE) & (walls.shared > -MIN_WALL)
    pairs = np.argwhere(meeting | jog)
    for a, b in pairs[np.argsort(distance[meeting | jog], kind="stable")].tolist():
        solver.join(a, b)
    for low, high in np.argwhere(opposed & (walls.ahead >= 0) & (walls.ahead < CROSSING_REACH)).tolist():
        solver.keep_apart(low, high, 0)
