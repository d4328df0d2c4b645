"""A conditioning as the network's input.

Each room is a loop of corners and each door a loop of two. A footprint or an envelope is one more loop, which runs
clockwise so that its walls face the rooms'. A token holds up to four consecutive corners of one loop, so a rectangle
is one token. Slots that are left over repeat the loop's last corner.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from housediffusion_blender.catalog.room_types import BASES
from model_server.diffusion.hints import FIXED, UNIT, loop_hints
from model_server.diffusion.relations import PADDING, SELF, loop_relations
from model_server.floorplan.layout import LATTICE, OUTSIDE, Conditioning, Controls, Layout, signed_area

SLOTS = 4
# The vocabulary. Weights carry their own, and are put in this order as they load.
KINDS = {name: number for number, name in enumerate([*BASES, "door", "open", "way in", "footprint", "envelope"])}
KIND, CORNERS, PIECE, DOORS = range(4)  # a token's labels: also its loop's corners, its place in it, its room's doors
LABEL_SIZES = (len(KINDS), 33, 8, 32)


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
        return Tokens(*(part.to(device, non_blocking=part.is_pinned()) for part in self))

    def repeated(self, times: int) -> "Tokens":
        """The whole batch, so many times over."""
        return Tokens(*(torch.cat([part] * times) for part in self))

    def select(self, plans: slice) -> "Tokens":
        """Some of the batch's plans."""
        return Tokens(*(part[plans] for part in self))


def take(corners: Tensor, slots: Tensor) -> Tensor:
    """[B, C, 2]: for each slot, the corner in the slot that it names."""
    return corners.gather(1, slots[..., None].expand(-1, -1, 2))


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


class _Outline(NamedTuple):
    kind: str
    corners: int
    given: np.ndarray | None


def _outline_of(controls: Controls) -> _Outline | None:
    if controls.footprint is not None:
        return _Outline("footprint", len(controls.footprint), controls.footprint)
    if controls.envelope is not None:
        return _Outline("envelope", len(controls.envelope), controls.envelope)
    return _Outline("envelope", controls.envelope_corners, None) if controls.envelope_corners else None


def encode(conditioning: Conditioning, corner_counts: Sequence[int], layout: Layout | None = None) -> list[np.ndarray]:
    """The parts of Tokens for one plan. A layout is one to learn, or to start from."""
    controls = conditioning.controls
    names = [*conditioning.types, *("way in" if link.b == OUTSIDE else link.kind for link in conditioning.links)]
    sizes = [*corner_counts, *[2] * len(conditioning.links)]
    given = dict(controls.locks)
    if outline := _outline_of(controls):
        if outline.given is not None:
            given[len(names)] = outline.given
        names.append(outline.kind)
        sizes.append(outline.corners)
    origin = origin_of(controls, layout.rooms if layout else ())

    counts = np.array(sizes)  # [loops]
    pieces = -(-counts // SLOTS)  # [loops]
    loop = np.repeat(np.arange(len(sizes)), pieces)  # [T]
    slot_loop = np.repeat(loop, SLOTS)  # [C]
    start = SLOTS * (np.cumsum(pieces) - pieces)[slot_loop]  # [C] the first slot of each slot's loop
    count = counts[slot_loop]
    place = np.arange(len(start)) - start
    held = np.minimum(place, count - 1)

    corners = np.zeros((len(start), 2), np.float32)
    known = {**dict(enumerate([*layout.rooms, *layout.doors, layout.envelope])), **given} if layout else given
    if known:
        loops = [_canonical(known.get(number), size) for number, size in enumerate(sizes)]
        if outline:
            loops[-1].reverse()
        points = np.array([point for corner_loop in loops for point in corner_loop])
        corners[:] = (points[(np.cumsum(counts) - counts)[slot_loop] + held] - origin) / UNIT

    hints = loop_hints(conditioning, len(sizes), origin)
    hints[list(given), FIXED] = 1
    fixed = hints[slot_loop, FIXED] > 0
    if layout is None:
        corners[~fixed] = 0
    kinds = np.array([KINDS[name] for name in names])
    doors = np.zeros(len(sizes), int)
    doors[: len(corner_counts)] = conditioning.door_counts()
    labels = np.stack([kinds[loop], counts[loop], place[::SLOTS] // SLOTS, doors[loop]], 1)
    labels = np.minimum(labels, np.array(LABEL_SIZES) - 1)
    relations = loop_relations(conditioning, len(sizes))[loop][:, loop]
    np.fill_diagonal(relations, SELF)
    return [labels, hints[loop], relations, start + held, start + (held + 1) % count, place < count, fixed, corners]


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
    end = start + SLOTS * len(conditioning.links)
    doors = points[start:end].reshape(-1, SLOTS, 2)[:, :2]
    outline = _outline_of(conditioning.controls)
    if outline is None or outline.kind != "envelope":
        return Layout(rooms, doors)
    return Layout(rooms, doors, points[end : end + outline.corners][::-1])


def _canonical(loop: np.ndarray | None, size: int) -> list[list[float]]:
    """Counter-clockwise from the lowest corner. Spare corners lie on the last."""
    if loop is None:
        return [[0.0, 0.0]] * size
    points = (loop[::-1] if size > 2 and signed_area(loop) < 0 else loop).tolist()
    lowest = points.index(min(points, key=lambda point: point[::-1]))
    points = points[lowest:] + points[:lowest]
    return points + points[-1:] * (size - len(points))
