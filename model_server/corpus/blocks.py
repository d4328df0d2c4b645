"""A programme as rectangles to place, in lattice cells. Halls and hubs take several, which gives L, T and U rooms."""

from typing import NamedTuple

import numpy as np

from housediffusion_blender.catalog.room_types import ROOM_TYPES
from model_server.corpus.programmes import HALLS, WET, Programme
from model_server.floorplan.layout import LATTICE, OUTSIDE

CONTACT = 5  # cells of shared wall that hold a door
# The least width, and the usual range of length over width, where they are not those of a squarish room.
PROPORTIONS = {
    "living_room": (3.5, 1.05, 1.7),
    "bedroom": (2.75, 1.0, 1.5),
    "kitchen": (2.0, 1.0, 1.6),
    "bathroom": (1.5, 1.15, 2.0),
    "balcony": (1.25, 1.9, 3.8),
    "garage": (3.25, 1.4, 1.95),
    "stairs": (2.25, 1.8, 2.1),
    "entrance": (1.75, 1.0, 2.2),
    "room": (2.75, 1.0, 1.7),
}


class Blocks(NamedTuple):
    # For each block, in the order of placing:
    room: np.ndarray
    parent: np.ndarray  # the room that it grows from; its own, for a room's later blocks
    size: np.ndarray  # [blocks, 2] width and length
    least: np.ndarray  # width
    most: np.ndarray  # width
    wing: np.ndarray  # a corridor that stands clear, for rooms to line both its sides
    # For each room:
    linked: np.ndarray  # [rooms, rooms]
    facade: np.ndarray  # cells of outer wall that it would like
    needs_light: np.ndarray
    needs_ground: np.ndarray
    open_air: np.ndarray
    wet: np.ndarray


def blocks_of(programme: Programme, balconies_last: bool) -> Blocks:
    """The rectangles that make up the rooms of a programme, in the order of placing."""
    names, links = programme.conditioning.types, programme.conditioning.links
    types = [ROOM_TYPES[name] for name in names]
    linked = np.zeros((len(names), len(names)), bool)
    for a, b, _ in links:
        if b != OUTSIDE:
            linked[a, b] = linked[b, a] = True
    entered = {link.a for link in links if link.b == OUTSIDE}

    order, late = list(range(len(names))), set()
    for room, parent in enumerate(programme.parents):
        if room and balconies_last and (names[room] == "balcony" or parent in late):
            late.add(room)
    order.sort(key=late.__contains__)
    rows = [
        (room, room if index else programme.parents[room], *sizes)
        for room in order
        for index, sizes in enumerate(_rectangles(programme, room, int(linked[room].sum()) + (room in entered)))
    ]
    table = np.array(rows)
    cells = table[:, 2:] / LATTICE
    return Blocks(
        room=table[:, 0].astype(np.int64),
        parent=table[:, 1].astype(np.int64),
        size=cells[:, :2].copy(),
        least=np.ceil(cells[:, 2]).astype(np.int64),
        most=np.ceil(cells[:, 3]).astype(np.int64),
        wing=np.array([programme.winged and names[room] == "corridor" for room, *_ in rows]),
        linked=linked,
        facade=np.array([programme.rng.randint(35, 65) * (name == "living_room") for name in names]),
        needs_light=np.array([kind.needs_daylight for kind in types]),
        needs_ground=np.array([kind.needs_outside or room in entered for room, kind in enumerate(types)]),
        open_air=np.array([kind.open_air for kind in types]),
        wet=np.array([name in WET for name in names]),
    )


def _rectangles(programme: Programme, room: int, doors: int) -> list[tuple[float, float, float, float]]:
    """Width, length, least width and greatest width of a room's blocks, in metres."""
    rng, name, area = programme.rng, programme.conditioning.types[room], programme.areas[room]

    def passage(length: float, widest: float = 1.9) -> tuple[float, float, float, float]:
        return rng.uniform(1.25, widest), length, 1.25, widest + 0.35

    if name == "corridor" and programme.winged:
        return [passage(doors * rng.uniform(1.3, 1.8))]
    if name == "corridor":
        length = max(
            rng.uniform(2.5, 6.0 if programme.any_pair else 3.5),
            doors * rng.uniform(0.9, 1.35) * (1.3 if len(programme.areas) > 20 else 1),
        )
        if programme.chance(0.13 * (doors - 2)):
            share = rng.uniform(0.5, 0.7)
            return [passage(length * share, 2.4), passage(max(length * (1 - share), 1.5))]
        return [passage(length, 2.1)]

    arms = []
    if name == "living_room":
        for _ in range(int(rng.uniform(0.7, 1.8) + (doors - 2) * 0.28)):
            arms.append(passage(rng.uniform(1.6, 3.6), 3.4 if programme.chance(0.4) else 1.9))
    elif programme.chance(0.3 if doors >= 5 else 0.12 if name == "bedroom" else 0.04) and (area > 12 or name in HALLS):
        arms.append(passage(rng.uniform(1.25, 2.0), 2.4))
    if name == "entrance":
        area *= max(1, doors / 4)
    area = max(area - sum(width * length for width, length, _, _ in arms), 0.55 * area)
    least, *aspects = PROPORTIONS.get(name, (max(ROOM_TYPES[name].min_width, 1.25), 1.0, 1.6))
    width = max((area / rng.uniform(*aspects)) ** 0.5, least)
    return [(width, max(area / width, least), least, 1.4 * width), *arms]
