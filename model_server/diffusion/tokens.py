"""A brief as the network's input.

Each room is a loop of corners, each door a loop of two, and a footprint one more loop, which runs clockwise so that
its walls face the rooms'. A token holds up to four consecutive corners of one loop, so a rectangle is one token.
Slots that are left over repeat the loop's last corner.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model_server.floorplan.layout import LATTICE, OUTSIDE, Conditioning, Controls, Layout, signed_area
from model_server.floorplan.room_types import ROOM_TYPES

UNIT = 4.0  # metres; gives a home's coordinates about unit variance
SLOTS = 4
KINDS = {name: number for number, name in enumerate([*ROOM_TYPES, "door", "open", "way in", "footprint"])}
LABEL_SIZES = (len(KINDS), 20, 5, 16)  # kind, the loop's corners, place in the loop, the room's doors
AREA, SKETCH, PIN, WIDTH, FIXED, SIZE = slice(0, 2), slice(2, 5), slice(5, 8), slice(8, 10), 10, 11
SPACE, HINTS = slice(12, 14), 14
# How one token stands to another. Rooms that are n doors apart are NEIGHBOUR + n - 1, up to FAR.
SELF, SAME_LOOP, OWN_DOOR, OWN_ROOM, NEIGHBOUR, _, _, _, FAR, SIBLING_DOOR, OTHER, FOOTPRINT, PADDING = range(13)


class Tokens(NamedTuple):
    """B plans of T tokens, which is C = 4T corner slots."""

    labels: Tensor  # [B, T, 4]
    hints: Tensor  # [B, T, HINTS]
    relations: Tensor  # [B, T, T]
    source: Tensor  # [B, C] the slot whose corner a slot holds
    successor: Tensor  # [B, C] the slot of the loop's next corner
    real: Tensor  # [B, C] holds a corner of its own
    fixed: Tensor  # [B, C] is given, not drawn
    corners: Tensor  # [B, C, 2] in UNITs; zero where unknown

    def to(self, device: torch.device) -> "Tokens":
        return Tokens(*(part.to(device) for part in self))

    def first(self, plans: int) -> "Tokens":
        return Tokens(*(part[:plans] for part in self))


def take(corners: Tensor, slots: Tensor) -> Tensor:
    return corners.gather(1, slots[..., None].expand(-1, -1, 2))


def by_corner(tokens: Tokens, limit: int) -> tuple[Tensor, Tensor]:
    """For each corner slot: its loop's index and `limit` plus its own, [B, C, 2]; and its relations, [B, C, C]."""
    piece = tokens.labels[..., 2].repeat_interleave(SLOTS, 1)
    place = SLOTS * piece + torch.arange(piece.shape[1], device=piece.device) % SLOTS
    indices = torch.stack([((place == 0).cumsum(1) - 1) % limit, limit + place], -1)
    relations = tokens.relations.repeat_interleave(SLOTS, 1).repeat_interleave(SLOTS, 2)
    return indices, relations.masked_fill(relations == NEIGHBOUR, FAR).masked_fill(~tokens.real[:, None], PADDING)


def token_count(corner_counts: Sequence[int]) -> int:
    return sum(-(-count // SLOTS) for count in corner_counts)


def origin_of(controls: Controls, otherwise: Sequence[np.ndarray] = ()) -> np.ndarray:
    """The lattice point that the network sees as zero: the middle of whatever is known to be placed."""
    placed = [*controls.locks.values(), *controls.pins.values(), *controls.sketch.values()]
    known = [controls.footprint] if controls.footprint is not None else placed or otherwise
    if not known:
        return np.zeros(2)
    points = np.vstack(known)
    return ((points.min(0) + points.max(0)) / 2 / LATTICE).round() * LATTICE


def encode(conditioning: Conditioning, corner_counts: Sequence[int], layout: Layout | None = None) -> list[np.ndarray]:
    """The parts of Tokens for one plan. A layout is one to learn, or to start from."""
    controls, rooms = conditioning.controls, len(conditioning.types)
    names = [*conditioning.types, *("way in" if link.b == OUTSIDE else link.kind for link in conditioning.links)]
    sizes = [*corner_counts, *[2] * len(conditioning.links)]
    given = dict(controls.locks)
    if controls.footprint is not None:
        given[len(names)] = controls.footprint
        names.append("footprint")
        sizes.append(len(controls.footprint))
    origin = origin_of(controls, layout.rooms if layout else ())

    counts = np.array(sizes)
    pieces = -(-counts // SLOTS)
    loop = np.repeat(np.arange(len(sizes)), pieces)
    first_token = np.cumsum(pieces) - pieces
    slot_loop = np.repeat(loop, SLOTS)
    start, count = SLOTS * first_token[slot_loop], counts[slot_loop]
    place = np.arange(len(start)) - start
    held = np.minimum(place, count - 1)

    corners = np.zeros((len(start), 2), np.float32)
    known = {**dict(enumerate([*layout.rooms, *layout.doors])), **given} if layout else given
    if known:
        loops = [_canonical(known.get(number), size) for number, size in enumerate(sizes)]
        if controls.footprint is not None:
            loops[-1].reverse()
        points = [point for corner_loop in loops for point in corner_loop]
        corners[:] = (np.array(points)[(np.cumsum(counts) - counts)[slot_loop] + held] - origin) / UNIT

    doors = np.array(conditioning.door_counts() + [0] * (len(sizes) - rooms))
    labels = np.stack(
        [np.array([KINDS[name] for name in names])[loop], counts[loop], place[::SLOTS] // SLOTS, doors[loop]], 1
    )
    hints = _hints(conditioning, len(sizes), origin)
    hints[list(given), FIXED] = 1
    if layout is None:
        corners[hints[slot_loop, FIXED] == 0] = 0
    relations = _relations(conditioning, len(sizes))[loop][:, loop]
    np.fill_diagonal(relations, SELF)
    return [
        np.minimum(labels, np.array(LABEL_SIZES) - 1),
        hints[loop],
        relations,
        start + held,
        start + (held + 1) % count,
        place < count,
        hints[slot_loop, FIXED] > 0,
        corners,
    ]


def collate(plans: Sequence[list[np.ndarray]]) -> Tokens:
    """Stack encoded plans, padding only to the longest among them."""
    parts = []
    for name, arrays in zip(Tokens._fields, zip(*plans, strict=True), strict=True):
        longest = max(arrays, key=len)
        stacked = np.full((len(arrays), *longest.shape), PADDING if name == "relations" else 0, longest.dtype)
        for row, array in zip(stacked, arrays, strict=True):
            row[tuple(map(slice, array.shape))] = array
        parts.append(torch.from_numpy(stacked))
    return Tokens(*parts)


def decode(
    corners: np.ndarray, conditioning: Conditioning, corner_counts: Sequence[int], layout: Layout | None = None
) -> Layout:
    """One plan's corner slots, back in metres. The other arguments are those that encoded it."""
    points = corners.astype(float) * UNIT + origin_of(conditioning.controls, layout.rooms if layout else ())
    rooms, start = [], 0
    for count in corner_counts:
        rooms.append(points[start : start + count])
        start += SLOTS * token_count([count])
    return Layout(rooms, points[start : start + SLOTS * len(conditioning.links)].reshape(-1, SLOTS, 2)[:, :2])


def _canonical(loop: np.ndarray | None, size: int) -> list[list[float]]:
    """Counter-clockwise from the lowest corner."""
    if loop is None:
        return [[0.0, 0.0]] * size
    points = (loop[::-1] if size > 2 and signed_area(loop) < 0 else loop).tolist()
    lowest = points.index(min(points, key=lambda point: point[::-1]))
    return points[lowest:] + points[:lowest]


def _hints(conditioning: Conditioning, loops: int, origin: np.ndarray) -> np.ndarray:
    controls, rooms = conditioning.controls, len(conditioning.types)
    hints = np.zeros((loops, HINTS), np.float32)
    hints[:, SIZE] = log(rooms / 9)
    if controls.footprint is not None:
        hints[:, SPACE] = 1, 3 * log(abs(signed_area(controls.footprint)) / sum(conditioning.usual_areas()))
    for room, area in controls.areas.items():
        hints[room, AREA] = 1, 2 * area**0.5 / UNIT - 2
    for columns, points in ((SKETCH, controls.sketch), (PIN, controls.pins)):
        for room, point in points.items():
            hints[room, columns] = 1, *((point - origin) / UNIT)
    for link, width in controls.widths.items():
        hints[rooms + link, WIDTH] = 1, width - 1
    return hints


def _relations(conditioning: Conditioning, loops: int) -> np.ndarray:
    rooms, links = len(conditioning.types), len(conditioning.links)
    ends = np.zeros((links, rooms + 1), bool)  # the last column is OUTSIDE
    for number, link in enumerate(conditioning.links):
        ends[number, link.a] = ends[number, link.b] = True
    ends = ends[:, :rooms]
    step = reached = ends.T @ ends
    relations = np.full((loops, loops), FOOTPRINT)
    relations[: rooms + links, : rooms + links] = OTHER
    relations[:rooms, :rooms] = FAR
    for _ in range(FAR - NEIGHBOUR):
        relations[:rooms, :rooms] -= reached
        reached = reached @ step
    doors = slice(rooms, rooms + links)
    relations[:rooms, doors][ends.T] = OWN_DOOR
    relations[doors, :rooms][ends] = OWN_ROOM
    relations[doors, doors][ends @ ends.T] = SIBLING_DOOR
    np.fill_diagonal(relations, SAME_LOOP)
    return relations
