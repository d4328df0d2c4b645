"""A street and neighbours that a finished plan would suit: where its front is, and its party walls."""

import numpy as np
import shapely

from model_server.floorplan.comfort import wanting_daylight
from model_server.floorplan.geometry import TOLERANCE, left_of
from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout, following

STEP_OUT = 0.1  # metres
WINDOW_WALL = 1.5
SIDE_ODDS = 0.75  # that a side which could be a party wall is one


def front_of(
    conditioning: Conditioning, layout: Layout, rng: np.random.Generator
) -> tuple[np.ndarray | None, set[int]]:
    """The direction that one of the entrances faces, and some of the entrances that face it."""
    facing = {}
    for number, (room, other, _) in enumerate(conditioning.links):
        if other == OUTSIDE:
            start, end = layout.doors[number]
            normal = left_of(end - start) / np.hypot(*(end - start))
            inwards = shapely.contains_xy(shapely.Polygon(layout.rooms[room]), *((start + end) / 2 + STEP_OUT * normal))
            facing[number] = -normal if inwards else normal
    if not facing:
        return None, set()
    first = int(rng.choice(list(facing)))
    alike = {number for number, outward in facing.items() if outward @ facing[first] > 0.9 and rng.random() < 0.7}
    return facing[first], alike | {first}


def party_walls(
    conditioning: Conditioning, layout: Layout, footprint: np.ndarray, rng: np.random.Generator
) -> np.ndarray | None:
    """The footprint's outermost walls on some of the sides that no entrance and no room's daylight depends on."""
    walls = np.stack([footprint, following(footprint)], 1)
    entrances = layout.doors[[link.b == OUTSIDE for link in conditioning.links]]
    outward_rooms = [room for room, kind in enumerate(conditioning.room_types()) if kind.needs_outside]
    lit_rooms = [layout.rooms[room] for room in {*wanting_daylight(conditioning), *outward_rooms}]
    shared = np.array([_shared_lengths(loop, walls) for loop in lit_rooms]).reshape(-1, len(walls))
    shared = shared[shared.sum(1) >= WINDOW_WALL]
    blind = np.zeros(len(walls), bool)
    for side in rng.permutation(4):
        axis, bound = side // 2, (np.min, np.max)[side % 2]
        line = bound(footprint[:, axis])
        on_side = (np.abs(walls[..., axis] - line) < TOLERANCE).all(1)
        entered = (np.abs(entrances[..., axis] - line) < TOLERANCE).all(1).any()
        lit = (shared[:, ~(blind | on_side)].sum(1) >= WINDOW_WALL).all()
        if lit and not entered and rng.random() < SIDE_ODDS:
            blind |= on_side
    return walls[blind] if blind.any() else None


def _shared_lengths(loop: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """How much of each wall a room lies along. All follow the axes."""
    own = np.stack([loop, following(loop)], 1)[:, None]
    common = np.minimum(own.max(2), walls.max(1)) - np.maximum(own.min(2), walls.min(1))
    return np.where(common.min(-1) > -TOLERANCE, common.max(-1), 0).sum(0)
