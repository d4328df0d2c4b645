"""Training batches: plans of like length, all for one mode."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
import torch

from model_server.corpus.examples import Example
from model_server.diffusion.corner_counts import COUNTS, count_table, room_features
from model_server.diffusion.tokens import Tokens, collate, encode, token_count
from model_server.floorplan.comfort import MIN_COMPACTNESS
from model_server.training.augmentation import PATCH_ROOMS, OutlineMode, posed, with_bay
from model_server.training.recipes import Recipe

MODE_ODDS = {
    OutlineMode.ENVELOPE: 0.53,
    OutlineMode.FOOTPRINT: 0.25,
    OutlineMode.RAMBLING: 0.1,
    OutlineMode.PATCH: 0.12,
}
MODE_ODDS_WITHOUT_ENVELOPES = {OutlineMode.RAMBLING: 0.8, OutlineMode.FOOTPRINT: 0.2}
MOST_ENVELOPE_CORNERS = 14
RAGGED_FROM = 12  # corners
PATCHED_FROM = 16  # rooms
PATCH_TOKENS = 2 * PATCH_ROOMS + 6
LENGTH_SPREAD = 20  # a batch's plans differ in length by up to one part in this many


class Batch(NamedTuple):
    tokens: Tokens
    rooms: torch.Tensor  # [rooms, features] for CornerCounts
    counts: torch.Tensor  # [rooms] where each room's number of corners stands in COUNTS

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.tokens.to(device), self.rooms.to(device), self.counts.to(device))


class _Pool:
    """The plans that suit one mode, by length."""

    def __init__(self, numbers: list[int], lengths: list[int], by_tokens: bool) -> None:
        order = np.argsort(lengths, kind="stable")
        self.numbers, self.lengths = np.array(numbers)[order], np.array(lengths)[order]
        self.cumulative = np.cumsum(self.lengths if by_tokens else np.ones_like(self.lengths))

    def draw(self, rng: np.random.Generator, recipe: Recipe, least: int) -> np.ndarray:
        """Every plan is about as likely as every other to be in the batch."""
        length = self.lengths[np.searchsorted(self.cumulative, rng.integers(self.cumulative[-1]), "right")]
        spread = length // (2 * LENGTH_SPREAD)
        low, high = np.searchsorted(self.lengths, [length - spread, length + spread + 1])
        size = recipe.batch_plans or recipe.batch_tokens // length
        return self.numbers[rng.integers(low, high, max(size, least))]


class Batches:
    def __init__(self, examples: Sequence[Example], recipe: Recipe, envelopes: bool) -> None:
        self.examples, self.recipe = examples, recipe
        odds = MODE_ODDS if envelopes else MODE_ODDS_WITHOUT_ENVELOPES
        lengths = [_lengths_by_mode(example, envelopes) for example in examples]
        self.pools = {}
        for mode in odds:
            if numbers := [number for number, own in enumerate(lengths) if mode in own]:
                self.pools[mode] = _Pool(numbers, [lengths[k][mode] for k in numbers], not recipe.batch_plans)
        self.odds = np.array([odds[mode] for mode in self.pools])

    def draw(self, rng: np.random.Generator, least: int = 1) -> Batch:
        """A batch of at least so many plans."""
        mode = list(self.pools)[rng.choice(len(self.odds), p=self.odds / self.odds.sum())]
        examples = [self.examples[number] for number in self.pools[mode].draw(rng, self.recipe, least)]
        if self.recipe.bays and mode is OutlineMode.RAMBLING:
            examples = [with_bay(example, rng) if rng.random() < self.recipe.bays else example for example in examples]
        plans = [posed(example, mode, rng) for example in examples]
        tokens = collate([encode(asked, list(map(len, layout.rooms)), layout) for asked, layout in plans])
        rooms = np.concatenate([room_features(asked) for asked, _ in plans])
        corners = [len(loop) for _, layout in plans for loop in layout.rooms]
        counts = np.maximum(np.searchsorted(COUNTS, corners, "right") - 1, 0)
        return Batch(tokens, torch.from_numpy(rooms), torch.from_numpy(counts))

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
        if len(layout.envelope) <= MOST_ENVELOPE_CORNERS:
            lengths[OutlineMode.ENVELOPE] = length + token_count([len(layout.envelope)])
        if len(outline) >= min(RAGGED_FROM, 2 * len(layout.rooms) + 2):
            lengths[OutlineMode.RAMBLING] = length
    if len(layout.rooms) >= PATCHED_FROM:
        lengths[OutlineMode.PATCH] = min(lengths[OutlineMode.FOOTPRINT], PATCH_TOKENS)
    return lengths
