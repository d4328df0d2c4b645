"""The last resort: a plan constructed from a planar embedding of the diagram. It is valid, but no model drew it.

Rooms are taken in an order in which each has a neighbour before it and one after it. Each gets a row of a grid,
across the columns of its edges to earlier rooms, and hands those columns on to its edges to later rooms.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import cast

import networkx as nx
import numpy as np
import shapely
from networkx.algorithms.planar_drawing import make_bi_connected

from model_server.floorplan.comfort import wanting_daylight
from model_server.floorplan.geometry import Tiling, centres, corners, polygons
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.floorplan.validity import shape_fault
from model_server.pipeline.stacking import Stack
from model_server.repair.doors import wall_needed
from model_server.repair.ranking import Building, Candidate, choose
from model_server.repair.repairing import Repaired, RepairFailure, fit_doors
from model_server.repair.solver import PRECISION

TRIES = 3
NARROWEST = 1.2  # metres, of a row or a column
STAIR_HALL_DEPTH = 2.5
STAIR_HALL_LENGTH = 7.0  # at least
SIZING_ROUNDS = 60
SIZING_RATE = 0.4  # the share of a row's or a column's error that one round takes out
SET_AREA_WEIGHT = 30.0  # how much more a room's error counts where its area is a control

Pair = tuple[int, int]


def fallback_buildings(
    stack: Stack, count: int, rng: np.random.Generator, on_try: Callable[[], None]
) -> list[Building]:
    """The best of a few tries for each plan. There are none where the controls are missed."""
    found: list[Building] = []
    for _ in range(TRIES * count):
        on_try()
        found += filter(None, [_building(stack, rng)])
    by_ground = {building[0]: building for building in found}
    return [by_ground[ground] for ground in choose(list(by_ground), count).best]


def _building(stack: Stack, rng: np.random.Generator) -> Building | None:
    """Each storey is a rectangle. A stairwell runs along the whole south side of all of them."""
    if len(stack.wells) > 1:
        return None
    well = stack.wells[0] if stack.wells else {}
    grids = {}
    for level, conditioning in stack.conditionings.items():
        if (grid := _grid(conditioning, well.get(level), rng)) is None:
            return None
        grids[level] = grid, *_sizes(grid, conditioning)
    width = max(STAIR_HALL_LENGTH, *(columns.sum() for *_, columns in grids.values()))
    depth = 0.0  # of the storey above
    built: Building = {}
    for level, (grid, rows, columns) in reversed(grids.items()):
        if well:
            if len(rows) == 1 and depth > STAIR_HALL_DEPTH and level >= 0:
                return None
            columns *= width / columns.sum()
            rows[0] = STAIR_HALL_DEPTH
            rows[1:] *= max((depth - rows[0]) / max(rows[1:].sum(), NARROWEST), 1)
            depth = rows.sum()
        conditioning = stack.conditioning(level, built)
        if not (storey := _with_doors(_tiling(grid, rows, columns, len(conditioning.types)), conditioning)):
            return None
        built[level] = storey
    return built


def _with_doors(tiling: Tiling, conditioning: Conditioning) -> Candidate | None:
    """Each door lies as near as it can to the middle of its first room."""
    if shape_fault(tiling):
        return None
    middles = centres(tiling.shapes)[[link.a for link in conditioning.links]]
    doors = fit_doors(tiling, np.stack([middles, middles], 1), conditioning)
    return None if isinstance(doors, RepairFailure) else Candidate([], Repaired(tiling, doors, 0.0), conditioning)


def _grid(conditioning: Conditioning, hall: int | None, rng: np.random.Generator) -> np.ndarray | None:
    """Room numbers in rows and columns. A hall has the first row and nothing else."""
    rooms = rng.permutation(len(conditioning.types)).tolist()
    graph: nx.Graph = nx.empty_graph([OUTSIDE, *rooms])
    graph.add_edges_from(conditioning.links[k].ends for k in rng.permutation(len(conditioning.links)))
    if hall is not None:
        graph.add_edge(hall, OUTSIDE)
    if not nx.is_planar(graph):
        return None
    types = conditioning.room_types()
    lit = wanting_daylight(conditioning)
    for room in rooms:  # as many rooms as can reach the open air do
        if (room in lit or types[room].needs_outside) and not graph.has_edge(room, OUTSIDE):
            graph.add_edge(room, OUTSIDE)
            if not nx.is_planar(graph):
                graph.remove_edge(room, OUTSIDE)
    if len(rooms) == 1:
        return np.zeros((1, 1), int)
    embedding = _biconnected(graph)
    first = int(rng.choice(list(embedding[OUTSIDE]))) if hall is None else hall
    grid = _swept(embedding, _ordered(nx.Graph(embedding), first))
    if hall is not None:
        grid = grid[:, 1:]  # the hall's own way to the open air
        for row in range(len(grid) - 2, 0, -1):
            grid[row] = np.where(grid[row] == hall, grid[row + 1], grid[row])
    return _thinned(grid, {(max(edge), min(edge)) for edge in graph.edges}, len(rooms), int(hall is not None), rng)


def _biconnected(graph: nx.Graph) -> nx.PlanarEmbedding:
    """An embedding with just enough further edges that no one room holds it together."""
    joined: nx.Graph = nx.Graph(graph)
    nx.add_path(joined, [min(part) for part in nx.connected_components(graph)])
    embedding = cast(nx.PlanarEmbedding, nx.check_planarity(joined)[1])
    visited: set[Pair] = set()
    for room in list(embedding):
        for other in embedding.neighbors_cw_order(room):
            make_bi_connected(embedding, room, other, visited)
    return embedding


def _ordered(graph: nx.Graph, first: int) -> list[int]:
    """An st-ordering from `first` to OUTSIDE, grown by ears: paths through new rooms between two placed ones."""
    order = [first, OUTSIDE]
    while len(order) < len(graph):
        start, step = next((a, b) for a in order for b in graph[a] if b not in order)
        paths = nx.single_source_shortest_path(nx.restricted_view(graph, [start], []), step)
        *ear, end = next(path for node, path in paths.items() if node in order)
        low, high = order.index(start), order.index(end)
        order[min(low, high) + 1 : min(low, high) + 1] = ear if low < high else ear[::-1]
    return order


def _swept(embedding: nx.PlanarEmbedding, order: list[int]) -> np.ndarray:
    """The grid, with a row for each room in order."""
    rank = {room: place for place, room in enumerate(order)}
    grid = np.zeros((1, 1), int)
    targets = np.array(order[:1])  # the room that each column leads to
    for room in order[:-1]:
        around = list(embedding.neighbors_cw_order(room))
        later = [rank[other] > rank[room] for other in around]
        start = next((k for k in range(len(around)) if later[k] and not later[k - 1]), None)
        start = around.index(OUTSIDE) if start is None else start
        onward = np.roll(around, -start)[: sum(later)]
        own = np.flatnonzero(targets == room)
        columns = np.sort([*range(len(targets)), *np.resize(own, max(len(onward) - len(own), 0))])
        grid, targets = grid[:, columns], targets[columns]
        own = np.flatnonzero(targets == room)
        grid = np.vstack([grid, np.where(targets == room, room, grid[-1])])
        targets[own] = onward[np.arange(len(own)) * len(onward) // len(own)]
    return grid[1:]


def _contacts(grid: np.ndarray) -> Iterator[tuple[Pair, int, int]]:
    """Each cell wall between two rooms, or a room and OUTSIDE: the pair, and the axis and index of its length."""
    padded = np.pad(grid, 1, constant_values=OUTSIDE)
    for axis, cells in enumerate((padded[1:-1], padded.T[1:-1])):
        lines, places = np.nonzero(cells[:, 1:] != cells[:, :-1])
        a, b = cells[lines, places], cells[lines, places + 1]
        pairs = zip(np.maximum(a, b).tolist(), np.minimum(a, b).tolist(), strict=True)
        yield from zip(pairs, [axis] * len(lines), lines.tolist(), strict=True)


def _all_whole(grid: np.ndarray, rooms: int) -> bool:
    """A room has one run of cells in a column, so it is whole if its runs are one more than their contacts."""
    begins = np.diff(grid, axis=0, prepend=OUTSIDE) != 0
    joins = (grid[:, 1:] == grid[:, :-1]) & (begins[:, 1:] | begins[:, :-1])
    return bool(
        (np.bincount(grid[begins], minlength=rooms) - np.bincount(grid[:, 1:][joins], minlength=rooms) == 1).all()
    )


def _thinned(grid: np.ndarray, pairs: set[Pair], rooms: int, kept_rows: int, rng: np.random.Generator) -> np.ndarray:
    """The grid without the rows and columns that no room or door depends on."""
    lines = [list(range(size)) for size in grid.shape]
    spare = [(0, row) for row in lines[0][kept_rows:]] + [(1, column) for column in lines[1]]
    for axis, line in rng.permutation(spare * 2).reshape(-1, 2).tolist():
        fewer = [[other for other in lines[side] if (side, other) != (axis, line)] for side in (0, 1)]
        if fewer != lines and all(fewer) and _all_whole(thinner := grid[np.ix_(*fewer)], rooms):
            lines = fewer if pairs <= {pair for pair, _, _ in _contacts(thinner)} else lines
    return grid[np.ix_(*lines)]


def _sizes(grid: np.ndarray, conditioning: Conditioning) -> tuple[np.ndarray, np.ndarray]:
    """Heights of rows and widths of columns that give doors their wall, and rooms about their area."""
    least = [np.full(size, NARROWEST) for size in grid.shape]
    needs: dict[Pair, float] = defaultdict(float)
    for index, (a, b, _) in enumerate(conditioning.links):
        needs[a, b] += wall_needed(conditioning, index)
    for pair, axis, line in _contacts(grid):
        least[axis][line] = max(least[axis][line], needs.pop(pair, 0))
    rows, columns = least[0] * 2, least[1] * 2
    wanted = np.array(conditioning.usual_areas())
    weights = np.array([SET_AREA_WEIGHT if room in conditioning.controls.areas else 1.0 for room in range(len(wanted))])
    for _ in range(SIZING_ROUNDS):
        cells = np.outer(rows, columns)
        areas = np.bincount(grid.ravel(), cells.ravel())
        lack = np.log(wanted / areas)[grid]
        say = cells * (weights / areas)[grid]
        rows = np.maximum(rows * np.exp(SIZING_RATE * (lack * say).sum(1) / say.sum(1)), least[0])
        columns = np.maximum(columns * np.exp(SIZING_RATE * (lack * say).sum(0) / say.sum(0)), least[1])
    return np.ceil(rows / PRECISION) * PRECISION, np.ceil(columns / PRECISION) * PRECISION


def _tiling(grid: np.ndarray, rows: np.ndarray, columns: np.ndarray, rooms: int) -> Tiling:
    y, x = (np.concatenate([[0], np.cumsum(sizes)]).round(3) for sizes in (rows, columns))
    cells = shapely.box(x[None, :-1], y[:-1, None], x[None, 1:], y[1:, None])
    return Tiling(polygons([corners(shapely.union_all(cells[grid == room])) for room in range(rooms)]))
