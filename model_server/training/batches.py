"""Training batches: plans of like length, turned and mirrored, with controls taken from them at random."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from model_server.corpus.shards import Example
from model_server.diffusion.tokens import KINDS, LABEL_SIZES, Tokens, collate, encode, token_count
from model_server.floorplan.layout import Conditioning, Controls, Layout, following, signed_area
from model_server.training.recipes import Recipe

SYMMETRIES = [
    np.array(axes, np.float32) * [x, y]
    for axes in ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    for x in (1, -1)
    for y in (1, -1)
]
# The odds of each control. Footprints add tokens, so they are given to whole batches.
FOOTPRINT, AREAS, SKETCH, PINS, LOCKS, WIDTHS = 0.2, 0.18, 0.08, 0.06, 0.05, 0.1
LARGE = 50  # tokens
STAIRWELL = 0.5  # the odds that stairs are locked within a footprint, as on an upper storey


class Batches:
    def __init__(self, examples: Sequence[Example], recipe: Recipe) -> None:
        self.examples, self.recipe = examples, recipe
        lengths = np.array([token_count(list(map(len, plan.rooms))) + len(plan.doors) for _, plan, _ in examples])
        self.by_length = np.argsort(lengths, kind="stable")
        self.lengths = lengths[self.by_length]
        odds = np.ones_like(lengths) if recipe.batch_plans else self.lengths
        self.cumulative = np.cumsum([odds, odds * (1 + (self.lengths > LARGE))], 1)

    def draw(self, rng: np.random.Generator, least: int = 1, favour_large: bool = False) -> Tokens:
        """Every plan is about as likely as every other to be in the batch."""
        cumulative = self.cumulative[int(favour_large)]
        length = self.lengths[np.searchsorted(cumulative, rng.integers(cumulative[-1]), "right")]
        low, high = np.searchsorted(self.lengths, [length - length // 40, length + length // 40 + 1])
        size = self.recipe.batch_plans or self.recipe.batch_tokens // length
        examples = [self.examples[index] for index in self.by_length[rng.integers(low, high, max(size, least))]]
        footprints = rng.random() < FOOTPRINT
        if self.recipe.bays and not footprints:
            examples = [with_bay(example, rng) if rng.random() < self.recipe.bays else example for example in examples]
        return collate([_augmented(example, footprints, rng) for example in examples])

    def corner_odds(self) -> torch.Tensor:
        kinds, corners, _, doors = LABEL_SIZES
        odds = np.zeros((kinds, doors, corners), np.float32)
        for conditioning, layout, _ in self.examples:
            for name, count, loop in zip(conditioning.types, conditioning.door_counts(), layout.rooms, strict=True):
                odds[KINDS[name], min(count, doors - 1), min(len(loop), corners - 1)] += 1
        return torch.from_numpy(odds)


def with_bay(example: Example, rng: np.random.Generator) -> Example:
    """The paper's non-Manhattan plans: two more corners, pushed out from an outer wall that has no door."""
    conditioning, layout, outline = example
    starts, ends = (points @ [1, 1j] for points in (outline, following(outline)))
    doors = layout.doors.mean(1) @ [1, 1j]

    def along(points: np.ndarray, start: Any, end: Any) -> np.ndarray:
        return np.abs(points - start) + np.abs(end - points) < np.abs(end - start) + 1e-4

    walls = [
        (room, corner, start, end)
        for room, loop in enumerate(layout.rooms)
        for corner, (start, end) in enumerate(zip(loop @ [1, 1j], following(loop) @ [1, 1j], strict=True))
        if abs(end - start) > 2 and (along(start, starts, ends) & along(end, starts, ends)).any()
        if not along(doors, start, end).any()
    ]
    if not walls:
        return example
    room, corner, start, end = walls[rng.integers(len(walls))]
    points = start + (end - start) * (rng.uniform([0.15, 0.6], [0.4, 0.85]) - 1j * rng.uniform(0.1, 0.25))
    rooms = [*layout.rooms]
    rooms[room] = np.insert(rooms[room], corner + 1, np.stack([points.real, points.imag], 1), 0)
    return conditioning, Layout(rooms, layout.doors), outline


def _augmented(example: Example, with_footprint: bool, rng: np.random.Generator) -> list[np.ndarray]:
    conditioning, layout, outline = example
    symmetry = SYMMETRIES[rng.integers(len(SYMMETRIES))]
    if with_footprint:  # a given outline is seldom the size that the rooms would choose
        symmetry = symmetry * rng.uniform(0.88, 1.14, 2)
    layout = Layout([loop @ symmetry for loop in layout.rooms], layout.doors @ symmetry)
    controls = _controls(layout, rng)
    if with_footprint:
        controls.footprint = outline @ symmetry
        if rng.random() < STAIRWELL:
            controls.locks |= {
                room: layout.rooms[room] for room, name in enumerate(conditioning.types) if name == "stairs"
            }
    return encode(Conditioning(conditioning.types, conditioning.links, controls), list(map(len, layout.rooms)), layout)


def _controls(layout: Layout, rng: np.random.Generator) -> Controls:
    rooms, controls = layout.rooms, Controls()

    def some(odds: float, count: int, most: float) -> list[int]:
        if rng.random() >= odds:
            return []
        return np.flatnonzero(rng.random(count) < rng.uniform(0.1, most)).tolist()

    controls.areas = {room: abs(signed_area(rooms[room])) for room in some(AREAS, len(rooms), 1.8)}
    controls.locks = {room: rooms[room] for room in some(LOCKS + 0.004 * len(rooms), len(rooms), 0.9)}
    controls.pins = {room: _inner_point(rooms[room], rng) for room in some(PINS, len(rooms), 0.6)}
    for door in some(WIDTHS, len(layout.doors), 0.6):
        controls.widths[door] = float(np.linalg.norm(layout.doors[door, 1] - layout.doors[door, 0]))
    if rng.random() < SKETCH:
        # A sketch is loose, and at its own scale unless pins or locks tie it to the plan.
        centres = np.array([loop.mean(0) for loop in rooms]) + rng.normal(0, rng.uniform(0.2, 0.9), (len(rooms), 2))
        stretch = 1.0 if controls.pins or controls.locks else rng.uniform(0.85, 1.2)
        controls.sketch = dict(enumerate(centres.mean(0) + (centres - centres.mean(0)) * stretch))
    return controls


def _inner_point(loop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random point inside a loop, by counting the walls that a ray from it crosses."""
    (x0, y0), (x1, y1) = loop.T, np.roll(loop, -1, 0).T
    while True:
        x, y = point = rng.uniform(loop.min(0), loop.max(0))
        if (((y0 > y) != (y1 > y)) & (((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) * (y1 - y0) > 0)).sum() % 2:
            return point
