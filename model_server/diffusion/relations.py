"""How one token stands to another."""

import numpy as np

from model_server.floorplan.layout import Conditioning

SELF, SAME_LOOP, OWN_DOOR, OWN_ROOM, NEIGHBOUR = range(5)
# Two rooms are NEIGHBOUR, plus one for each of these numbers of doors that does not lead from the one to the other.
STRIDES = (1, 2, 3, 4, 6, 9, 14)
FARTHEST = NEIGHBOUR + len(STRIDES)
SIBLING_DOOR, OTHER, OUTLINE, PADDING = range(FARTHEST + 1, FARTHEST + 5)


def loop_relations(conditioning: Conditioning, loops: int) -> np.ndarray:
    """[loops, loops], for the rooms, then the doors, then any outline."""
    rooms, links = len(conditioning.types), len(conditioning.links)
    ends = np.zeros((links, rooms + 1), np.float32)  # the last column is OUTSIDE
    for number, link in enumerate(conditioning.links):
        ends[number, link.a] = ends[number, link.b] = 1
    ends = ends[:, :rooms]
    doors = slice(rooms, rooms + links)
    relations = np.full((loops, loops), OUTLINE, np.uint8)
    relations[: doors.stop, : doors.stop] = OTHER
    relations[:rooms, :rooms] = _room_relations(ends.T @ ends)
    relations[:rooms, doors][ends.T > 0] = OWN_DOOR
    relations[doors, :rooms][ends > 0] = OWN_ROOM
    relations[doors, doors][ends @ ends.T > 0] = SIBLING_DOOR
    np.fill_diagonal(relations, SAME_LOOP)
    return relations


def _room_relations(shared_doors: np.ndarray) -> np.ndarray:
    relations = np.full(shared_doors.shape, NEIGHBOUR)
    reached = shared_doors > 0
    for doors in range(1, STRIDES[-1] + 1):
        if reached.all():
            break
        if doors in STRIDES:
            relations += ~reached
        reached = reached @ shared_doors > 0
    return relations
