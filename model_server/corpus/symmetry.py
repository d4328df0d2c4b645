"""Symmetrical plans: a plan joined to its own mirror image."""

from random import Random

import numpy as np
import shapely

from model_server.corpus.doorways import door_wall
from model_server.corpus.examples import Example
from model_server.corpus.finishing import finished
from model_server.floorplan.comfort import compactness, discomforts
from model_server.floorplan.geometry import Tiling, polygons
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Link
from model_server.floorplan.validity import shape_fault

MOST_HALF_ROOMS = 36
LEAST_COMPACT, MOST_ASPECT = 0.6, 3.5
APART_ODDS = 0.15  # that the halves share no room, as a pair of semi-detached houses
HUB_DOORS = 3
SPANNING_ODDS = 0.3  # that a room on the axis that is no hub becomes one with its image
ROOMY = ("room", "living_room", "courtyard")  # may double in size
HALLS = ("corridor", "entrance")


def symmetrical(half: Example, rng: Random) -> Example | None:
    """The plan mirrored about one of its sides, if the whole is valid and comfortable."""
    if len(half.layout.rooms) > MOST_HALF_ROOMS:
        return None
    for side in rng.sample(range(4), 4):
        loops = [loop[:, ::-1] if side % 2 else loop for loop in half.layout.rooms]
        loops = [loop.astype(float) * (1 if side < 2 else -1) for loop in loops]
        axis = min(loop[:, 0].min() for loop in loops)
        if whole := _joined([loop - [axis, 0] for loop in loops], half.conditioning, rng):
            return whole
    return None


def _joined(loops: list[np.ndarray], half: Conditioning, rng: Random) -> Example | None:
    """The rooms, which lie to the right of the y axis, with their images."""
    own, images = polygons(loops), polygons([loop * [-1, 1] for loop in loops])
    spanning = _spanning_rooms(loops, half, rng)
    if not spanning and (rng.random() > APART_ODDS or all(link.b != OUTSIDE for link in half.links)):
        return None
    own[spanning] = shapely.union(own[spanning], images[spanning])
    doubled = [room for room in range(len(loops)) if room not in spanning]
    tiling = Tiling(np.concatenate([own, images[doubled]]))
    short, long = sorted(np.ptp(tiling.outline, axis=0))
    if long > MOST_ASPECT * short or shape_fault(tiling) or compactness(tiling) < LEAST_COMPACT:
        return None
    image = {room: number for number, room in enumerate(doubled, len(loops))}
    mirrored = [Link(image.get(a, a), image.get(b, b), kind) for a, b, kind in half.links]
    links = [link for link in dict.fromkeys([*half.links, *mirrored]) if door_wall(tiling, link.a, link.b)]
    if not spanning and len(links) < 2 * len(half.links):
        return None
    types = half.types + [half.types[room] for room in doubled]
    # The model is told the area of any room that is not of a usual size.
    sized = {room: tiling.shapes[room].area for room, name in enumerate(types) if name in ROOMY}
    if any(discomforts(tiling, Conditioning(types, links, Controls(areas=sized)))):
        return None
    return finished(tiling, Conditioning(types, links))


def _spanning_rooms(loops: list[np.ndarray], half: Conditioning, rng: Random) -> list[int]:
    """The rooms on the axis that become one with their images."""
    doors = half.door_counts()
    on_axis = [room for room, loop in enumerate(loops) if (loop[:, 0] == 0).sum() == 2]
    halls = [room for room in on_axis if half.types[room] in HALLS]
    roomy = [room for room in on_axis if half.types[room] in ROOMY]
    return halls + [room for room in roomy if doors[room] >= HUB_DOORS or rng.random() < SPANNING_ODDS]
