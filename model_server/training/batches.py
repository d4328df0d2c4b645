"""Training batches: plans of like length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
import torch
from torch.utils.data import Dataset

from model_server.corpus.examples import Example
from model_server.diffusion.config import Config
from model_server.diffusion.corner_counts import COUNTS, count_table, room_features, with_spare_corners
from model_server.diffusion.tokens import Tokens, collate, encode, token_count
from model_server.floorplan.comfort import MIN_COMPACTNESS
from model_server.floorplan.geometry import wall_lengths
from model_server.floorplan.layout import Conditioning, Layout
from model_server.training.augmentation import PATCH_ROOMS, OutlineMode, posed, with_bay
from model_server.training.recipes import Recipe

MODE_ODDS = {
    OutlineMode.ENVELOPE: 0.52,
    OutlineMode.FOOTPRINT: 0.31,
    OutlineMode.RAMBLING: 0.07,
    OutlineMode.PATCH: 0.1,
}
MODE_ODDS_WITHOUT_ENVELOPES = {OutlineMode.RAMBLING: 0.8, OutlineMode.FOOTPRINT: 0.2}
MOST_ENVELOPE_CORNERS = 14
LEAST_STEP = 1.0  # metres; an envelope with a shorter wall looks like a mistake
PLAN_MULTIPLE = 2  # a GPU is faster on even sizes
RAGGED_FROM = 12  # corners
PATCHED_FROM = 16  # rooms
PATCH_TOKENS = 2 * PATCH_ROOMS + 6
LENGTH_SPREAD = 20  # a batch's plans differ in length by up to one part in this many


class Batch(NamedTuple):
    tokens: Tokens
    rooms: torch.Tensor  # [rooms, features] for CornerCounts
    counts: torch.Tensor  # [rooms] where each room's number of corners stands in COUNTS

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.tokens.to(device), *(part.to(device, non_blocking=part.is_pinned()) for part in self[1:]))


class Batches(Dataset[Batch]):
    """The batch of each step, which depends only on the recipe's seed and the step's number."""

    def __init__(self, examples: Sequence[Example], recipe: Recipe, config: Config, least: int = 1) -> None:
        """A batch has at least `least` plans."""
        self.examples, self.recipe, self.config, self.least = examples, recipe, config, least
        odds = MODE_ODDS if config.envelopes else MODE_ODDS_WITHOUT_ENVELOPES
        self.modes = list(odds)
        lessons = [
            (length, number, self.modes.index(mode))
            for number, example in enumerate(examples)
            for mode, length in _lengths_by_mode(example, config.envelopes).items()
        ]
        self.lengths, self.numbers, self.mode_of = np.array(sorted(lessons)).T
        # Each mode gets its share of all tokens, and within it every plan is as likely as every other.
        sizes = np.ones(len(lessons)) if recipe.batch_plans else self.lengths
        shares = np.array(list(odds.values()))[self.mode_of] / np.bincount(self.mode_of, sizes)[self.mode_of]
        self.cumulative = np.cumsum(shares * sizes)

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.recipe.seed, step])
        plans = [self._posed(lesson, rng) for lesson in self._lessons(rng)]
        needed = [list(map(len, layout.rooms)) for _, layout in plans]
        encoded = [
            encode(asked, with_spare_corners(own, asked, rng) if self.config.spare_corners else own, layout)
            for (asked, layout), own in zip(plans, needed, strict=True)
        ]
        rooms = np.concatenate([room_features(asked) for asked, _ in plans])
        counts = np.maximum(np.searchsorted(COUNTS, np.concatenate(needed), "right") - 1, 0)
        return Batch(collate(encoded), torch.from_numpy(rooms), torch.from_numpy(counts))

    def _lessons(self, rng: np.random.Generator) -> np.ndarray:
        """Plans of like length, each with a mode."""
        length = self.lengths[np.searchsorted(self.cumulative, rng.uniform(0, self.cumulative[-1]))]
        spread = length // (2 * LENGTH_SPREAD)
        low, high = np.searchsorted(self.lengths, [length - spread, length + spread + 1])
        size = self.recipe.batch_plans or self.recipe.batch_tokens // self.recipe.noisings // length
        if size > 2 * PLAN_MULTIPLE:
            size -= size % PLAN_MULTIPLE
        first = self.cumulative[low - 1] if low else 0
        return np.searchsorted(self.cumulative, rng.uniform(first, self.cumulative[high - 1], max(size, self.least)))

    def _posed(self, lesson: int, rng: np.random.Generator) -> tuple[Conditioning, Layout]:
        example, mode = self.examples[self.numbers[lesson]], self.modes[self.mode_of[lesson]]
        if mode is OutlineMode.RAMBLING and rng.random() < self.recipe.bays:
            example = with_bay(example, rng)
        return posed(example, mode, rng)

    def corner_table(self) -> torch.Tensor:
        """How often the plans have a room of each type and number of doors with each number of corners."""
        rooms: list[tuple[str, int, int]] = []
        for conditioning, layout, _ in self.examples:
            rooms += zip(conditioning.types, conditioning.door_counts(), map(len, layout.rooms), strict=True)
        return count_table(rooms)


def _lengths_by_mode(example: Example, envelopes: bool) -> dict[OutlineMode, int]:
    """The modes that a plan can teach, each with its number of tokens."""
    _, layout, outline = example
    length = token_count(list(map(len, layout.rooms))) + len(layout.doors)
    lengths = {OutlineMode.FOOTPRINT: length + token_count([len(outline)])}
    if not envelopes or layout.envelope is None:
        return lengths | {OutlineMode.RAMBLING: length}
    shape = shapely.Polygon(outline)
    if shape.area >= MIN_COMPACTNESS * shape.convex_hull.area:  # one that sprawls is drawn only on request
        if len(layout.envelope) <= MOST_ENVELOPE_CORNERS and wall_lengths(layout.envelope).min() >= LEAST_STEP:
            lengths[OutlineMode.ENVELOPE] = length + token_count([len(layout.envelope)])
        if len(outline) >= min(RAGGED_FROM, 2 * len(layout.rooms) + 2):
            lengths[OutlineMode.RAMBLING] = length
    if len(layout.rooms) >= PATCHED_FROM:
        lengths[OutlineMode.PATCH] = min(lengths[OutlineMode.FOOTPRINT], PATCH_TOKENS)
    return lengths
