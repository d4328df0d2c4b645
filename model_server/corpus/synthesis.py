"""One synthetic plan from one seed: a programme, a layout method, then doors and a check."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

from model_server.corpus import programmes
from model_server.corpus.accretion import accrete
from model_server.corpus.blocks import CONTACT, blocks_of
from model_server.corpus.corridors import corridor_building
from model_server.corpus.programmes import HALLS, Programme
from model_server.corpus.slicing import slice_up
from model_server.floorplan.comfort import compactness, discomforts
from model_server.floorplan.geometry import Tiling, Wall, polygons, turns, wall_lengths
from model_server.floorplan.layout import LATTICE, OUTSIDE, Conditioning, Layout
from model_server.floorplan.validity import shape_fault
from model_server.repair.gaps import close_gaps


class Family(NamedTuple):
    share: float
    programme: Callable[[Random], Programme] | None  # None where the layout comes with its own
    sliced: float = 0.0  # the odds of slicing rather than accretion


FAMILIES = {
    "open flat": Family(24, programmes.open_flat, 0.15),
    "hall flat": Family(21, programmes.hall_flat, 0.35),
    "house": Family(19, programmes.house, 0.2),
    "ground floor": Family(4, programmes.ground_floor, 0.5),
    "upper floor": Family(5, programmes.upper_floor, 0.6),
    "level": Family(15, programmes.level, 0.15),
    "doodle": Family(9, programmes.doodle, 0.2),
    "corridor building": Family(1.7, None),
    "manor": Family(1.0, programmes.manor),
    "keep": Family(1.0, programmes.keep),
}
MOST_ROOMS = 60
MOST_CORNERS = 16
MOST_SLICED_BLOCKS = 15
SLANTED_ODDS = 0.05
LAYOUTS_PER_PROGRAMME = 5  # retrying the same programme keeps hard ones in the corpus
SOCIABLE = {"living_room", "dining_room", "kitchen", "bedroom", "study", "balcony", "courtyard", *HALLS}


def synthesise(seed: int) -> tuple[Conditioning, Layout, np.ndarray]:
    """A valid, comfortable plan and its outline."""
    rng = Random(seed)
    family = rng.choices(list(FAMILIES.values()), [family.share for family in FAMILIES.values()])[0]
    while True:
        if family.programme is None:
            programme, boxes, rooms = corridor_building(rng)
            if len(programme.areas) <= MOST_ROOMS and (plan := _finish(programme, boxes, rooms)):
                return plan
            continue
        programme = family.programme(rng)
        for _ in range(LAYOUTS_PER_PROGRAMME if len(programme.areas) <= MOST_ROOMS else 0):
            placed = _place(programme, programme.chance(family.sliced))
            if placed and (plan := _finish(programme, *placed)):
                return plan


def _place(programme: Programme, sliced: bool) -> tuple[np.ndarray, np.ndarray] | None:
    blocks = blocks_of(programme, balconies_last=sliced)
    boxes, seed = np.zeros((len(blocks.room), 4), np.int64), programme.rng.getrandbits(31)
    balconies = (
        block for block, room in enumerate(blocks.room) if room and programme.conditioning.types[room] == "balcony"
    )
    indoors = next(balconies, len(boxes))
    placed = indoors if sliced and 2 <= indoors <= MOST_SLICED_BLOCKS else 0
    if placed and not slice_up(blocks, boxes, placed, programme.count(3, 4, 3), seed):
        return None
    return (boxes, blocks.room) if accrete(blocks, boxes, placed, seed, 12) else None


def _finish(
    programme: Programme, boxes: np.ndarray, rooms: np.ndarray
) -> tuple[Conditioning, Layout, np.ndarray] | None:
    pieces = shapely.box(*(_without_jogs(boxes) * LATTICE).T)
    shapes = np.empty(len(programme.areas), object)
    for room, piece in zip(rooms, pieces, strict=True):
        shapes[room] = piece if shapes[room] is None else shapes[room].union(piece)
    storey = Tiling(close_gaps(shapes))
    if compactness(storey) < (0.8 if len(shapes) < 20 else 0.74):
        return None
    if programme.chance(SLANTED_ODDS):
        storey = _with_slanted_wall(storey, programme.rng)
    if (
        shape_fault(storey)
        or max(map(len, storey.loops)) > MOST_CORNERS
        or any(discomforts(storey, programme.conditioning))
    ):
        return None
    if not all(_door_wall(storey, link.a, link.b) for link in programme.conditioning.links):
        return None
    _add_spare_doors(programme, storey)
    doors = [_door(storey, programme.conditioning, index) for index in range(len(programme.conditioning.links))]
    return programme.conditioning, Layout(storey.loops, np.reshape(doors, (-1, 2, 2))), storey.outline


def _without_jogs(boxes: np.ndarray) -> np.ndarray:
    """Bring walls into line where touching boxes miss each other by one cell."""
    for axis in (0, 1):
        lines, across = boxes[:, axis::2], boxes[:, 1 - axis :: 2]
        near = (across[:, None, 0] <= across[:, 1]) & (across[:, None, 1] >= across[:, 0])
        jogs = (lines[:, None, :, None] - lines[None, :, None, :] == 1) & near[:, :, None, None]
        for line in np.unique(lines[jogs.any((1, 3))]):
            lines[lines == line] -= 1
    return boxes


def _with_slanted_wall(storey: Tiling, rng: Random) -> Tiling:
    """Cut off one outer corner of a room."""
    room = rng.randrange(len(storey.loops))
    loop = storey.loops[room]
    lengths = wall_lengths(loop)
    outer = [k for k in np.flatnonzero(turns(loop) > 0) if (storey.outline == loop[k]).all(1).any()]
    if not outer:
        return storey
    k = rng.choice(outer)
    cut = round(min(lengths[k - 1], lengths[k]) * rng.uniform(0.3, 0.55) / LATTICE) * LATTICE
    ends = [
        loop[k] + (loop[k - 1] - loop[k]) / lengths[k - 1] * cut,
        loop[k] + (loop[(k + 1) % len(loop)] - loop[k]) / lengths[k] * cut,
    ]
    loops = [*storey.loops]
    loops[room] = np.concatenate([loop[:k], ends, loop[k + 1 :]])
    return Tiling(polygons(loops))


def _door_wall(storey: Tiling, a: int, b: int) -> Wall | None:
    straight = [wall for wall in storey.between(a, b) if wall.length >= CONTACT * LATTICE and not wall.direction.all()]
    return max(straight, key=lambda wall: wall.length, default=None)


def _add_spare_doors(programme: Programme, storey: Tiling) -> None:
    """Close loops, long ones as readily as the far commoner short ones."""
    names = programme.conditioning.types
    for _ in range(programme.spare_doors):
        graph = nx.Graph((link.a, link.b) for link in programme.conditioning.links if link.b != OUTSIDE)
        pairs = [
            (a, b)
            for a, b in storey.walls
            if a > b >= 0 and not graph.has_edge(a, b) and _door_wall(storey, a, b)
            if programme.any_pair or {names[a], names[b]} <= SOCIABLE
        ]
        if pairs:
            weights = [nx.shortest_path_length(graph, a, b) ** 2 for a, b in pairs]
            programme.join(*programme.rng.choices(pairs, weights)[0], open_odds=0.05)


def _door(storey: Tiling, conditioning: Conditioning, index: int) -> np.ndarray:
    """Wide openings are centred; a door keeps to the end of its wall that is nearer the room it is reached from."""
    a, b, kind = conditioning.links[index]
    wall = _door_wall(storey, a, b)
    assert wall
    spare = round(wall.length / LATTICE) - 2
    towards = (storey.loops[a if b == OUTSIDE else b].mean(0) - wall.at(wall.length / 2)[0]) @ wall.direction
    if b == OUTSIDE and conditioning.types[a] == "living_room":
        width = min(spare, 4)
        start = 1 if towards > 0 else 1 + spare - width  # the front door keeps clear of the seating
    elif kind == "open" or b == OUTSIDE or "balcony" in (conditioning.types[a], conditioning.types[b]):
        width = min(spare, 10 if kind == "open" or conditioning.types[a] == "garage" else 4 if b == OUTSIDE else 6)
        start = 1 + (spare - width) // 2
    else:
        width, start = 3, spare - 2 if towards > 0 else 1
    return wall.at(start * LATTICE, (start + width) * LATTICE)
