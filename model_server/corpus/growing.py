"""Programme first: a list of rooms and doors is laid out, by accretion or by slicing."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

from housediffusion_blender.catalog.kinds import KINDS
from model_server.corpus import programmes
from model_server.corpus.accretion import accrete
from model_server.corpus.blocks import blocks_of
from model_server.corpus.contours import stepped, with_cut_corner
from model_server.corpus.doorways import door_wall
from model_server.corpus.examples import Example
from model_server.corpus.finishing import finished
from model_server.corpus.programmes import HALLS, Programme
from model_server.corpus.slicing import slice_up
from model_server.floorplan.comfort import compactness, discomforts
from model_server.floorplan.geometry import Tiling
from model_server.floorplan.layout import LATTICE, OUTSIDE
from model_server.floorplan.validity import shape_fault
from model_server.repair.gaps import close_gaps


class Family(NamedTuple):
    share: float
    programme: Callable[[Random], Programme]
    sliced: float = 0.0  # the odds of slicing, which gives a simple outline, rather than accretion


def _invented(rng: Random) -> Programme:
    return programmes.storey_of(rng.choice(sorted(KINDS)), rng)


FAMILIES = {
    "open flat": Family(28, programmes.open_flat, 0.6),
    "hall flat": Family(23, programmes.hall_flat, 0.65),
    "house": Family(14, programmes.house, 0.55),
    "ground floor": Family(5, programmes.ground_floor, 0.75),
    "upper floor": Family(7, programmes.upper_floor, 0.8),
    "level": Family(11, programmes.level, 0.4),
    "doodle": Family(11, programmes.doodle, 0.55),
    "manor": Family(0.5, programmes.manor),
    "keep": Family(0.5, programmes.keep),
    "invented": Family(18, _invented, 0.85),
}
MOST_ROOMS = 60  # accretion keeps a bit for each
MOST_SLICED_BLOCKS = 16
CUT_CORNER_ODDS, STEPPED_ODDS = 0.05, 0.14
LAYOUTS_PER_PROGRAMME = 5  # retrying the same programme keeps hard ones in the corpus
SOCIABLE = {"living_room", "dining_room", "kitchen", "bedroom", "study", "balcony", "courtyard", *HALLS}


def grown(rng: Random) -> Example:
    """A valid, comfortable plan for a programme of any family."""
    family = rng.choices(list(FAMILIES.values()), [family.share for family in FAMILIES.values()])[0]
    sliced = rng.random() < family.sliced
    while True:
        programme = family.programme(rng)
        for _ in range(LAYOUTS_PER_PROGRAMME if len(programme.areas) <= MOST_ROOMS else 0):
            placed = place(programme, rng.choices((0, 1, 2), (4, 4, 3))[0] if sliced else None)
            if placed and (example := _finish(programme, *placed)):
                return example


def place(programme: Programme, notches: int | None) -> tuple[np.ndarray, np.ndarray] | None:
    """Boxes in lattice cells, and the room of each. With a number of notches, they are sliced from a rectangle."""
    blocks = blocks_of(programme, balconies_last=notches is not None)
    boxes = np.zeros((len(blocks.room), 4), np.int64)
    seed = programme.rng.getrandbits(31)
    names = programme.conditioning.types
    indoors = next((block for block, room in enumerate(blocks.room) if room and names[room] == "balcony"), len(boxes))
    sliced = indoors if notches is not None and 2 <= indoors <= MOST_SLICED_BLOCKS else 0
    if sliced and not slice_up(blocks, boxes, sliced, notches or 0, seed):
        return None
    return (_without_jogs(boxes), blocks.room) if accrete(blocks, boxes, sliced, seed, 12) else None


def _finish(programme: Programme, boxes: np.ndarray, rooms: np.ndarray) -> Example | None:
    conditioning = programme.conditioning
    shapes = np.empty(len(programme.areas), object)
    for room, piece in zip(rooms, shapely.box(*(boxes * LATTICE).T), strict=True):
        shapes[room] = piece if shapes[room] is None else shapes[room].union(piece)
    plain = Tiling(close_gaps(shapes))
    if compactness(plain) < (0.8 if len(shapes) < 20 else 0.74):
        return None
    tilings = [plain]
    if programme.chance(CUT_CORNER_ODDS):
        tilings = [with_cut_corner(plain, programme.rng)]
    elif "balcony" not in conditioning.types and programme.chance(STEPPED_ODDS):
        tilings = [Tiling(stepped(plain.shapes, programme.rng)), plain]
    for tiling in tilings:
        if shape_fault(tiling) or any(discomforts(tiling, conditioning)):
            continue
        if all(door_wall(tiling, link.a, link.b) for link in conditioning.links):
            _add_spare_doors(programme, tiling)
            return finished(tiling, conditioning)
    return None


def _without_jogs(boxes: np.ndarray) -> np.ndarray:
    """Bring walls into line where touching boxes miss each other by one cell."""
    for axis in (0, 1):
        lines, across = boxes[:, axis::2], boxes[:, 1 - axis :: 2]
        near = (across[:, None, 0] <= across[:, 1]) & (across[:, None, 1] >= across[:, 0])
        jogs = (lines[:, None, :, None] - lines[None, :, None, :] == 1) & near[:, :, None, None]
        for line in np.unique(lines[jogs.any((1, 3))]):
            lines[lines == line] -= 1
    return boxes


def _add_spare_doors(programme: Programme, tiling: Tiling) -> None:
    """Close loops, long ones as readily as the far commoner short ones."""
    names = programme.conditioning.types
    while programme.spare_doors:
        programme.spare_doors -= 1
        graph = nx.Graph((link.a, link.b) for link in programme.conditioning.links if link.b != OUTSIDE)
        pairs = [
            (a, b)
            for a, b in tiling.walls
            if a > b >= 0 and not graph.has_edge(a, b) and door_wall(tiling, a, b)
            if programme.any_pair or {names[a], names[b]} <= SOCIABLE
        ]
        if pairs:
            weights = [nx.shortest_path_length(graph, a, b) ** 2 for a, b in pairs]
            programme.join(*programme.rng.choices(pairs, weights)[0], open_odds=0.05)
