"""The search for a good way to slice a storey: greedy cuts, then again wherever the result is poorest."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from model_server.pipeline.fallback.costs import contact_cost, estimate, piece_cost
from model_server.pipeline.fallback.cuts import Cutter, Spans, Split
from model_server.pipeline.fallback.regions import ASCENDING, Box, Region, StoreyNeeds, first_region, random_embedding

# Effort is counted in rooms looked at, not in time, so that a seed always gives the same plan.
EFFORT, EFFORT_PER_ROOM, MOST_EFFORT = 2500, 400, 18_000
FRESH_SHARE = 0.6  # of it goes to slicing the whole storey afresh
HOPELESS = 3  # times as much is spent while no slicing is sound
START_EFFORT = 20  # for each fresh slicing
CHECK_EFFORT = 3  # for each room of a slicing that is checked
EMBEDDINGS = 3
STARTS = 3  # boxes and sides of entrances, of which the most promising is sliced
CUTS_TRIED = 5  # for a region, and one more for each of its rooms
MOST_CUTS_TRIED = 16
PATIENCE = 200  # tries, where none has given a cut yet
FREE_IDLE_CUTS, MOST_IDLE_CUTS = 1, 20  # in a row
IDLE_COST = 0.3  # for each of them
PAIR_COST = 0.3  # for each further pair of rooms that must meet across a cut
NOISE = 0.3  # the most that is added to a cut's cost, so that each slicing differs
CLIMB_ODDS = 0.7  # that the part which is sliced again is one level larger
LEAST_GAIN = 0.01
RING_PIECES = 4  # that a room needs to enclose another
GOOD_ENOUGH = 0.03  # mean cost of a room


@dataclass
class Slice:
    """A region, and the two that it is cut into unless it holds one piece."""

    region: Region
    front: int = 0  # the side of the first half that the second lies on
    halves: tuple["Slice", ...] = ()

    def pieces(self) -> Iterator[Region]:
        if not self.halves:
            yield self.region
        for half in self.halves:
            yield from half.pieces()

    def paths(self) -> Iterator[list["Slice"]]:
        """The slices from each piece up to this one."""
        if not self.halves:
            yield [self]
        for half in self.halves:
            yield from ([*path, self] for path in half.paths())


class Sliced(NamedTuple):
    storey: StoreyNeeds
    whole: Slice


class Slicer:
    """`fits` says whether a slicing can carry the storeys above it."""

    def __init__(self, storey: StoreyNeeds, fits: Callable[[Slice], bool], rng: Random) -> None:
        self._storey = storey
        self._fits = fits
        self._rng = rng
        self._effort = min(EFFORT + EFFORT_PER_ROOM * len(storey.rooms), MOST_EFFORT)
        self._spent = 0

    def best(self, boxes: Callable[[], Box], with_windows: bool) -> Slice | None:
        """The best sound slicing that is found of any box that `boxes` gives."""
        storey, rng = self._storey, self._rng
        embeddings = [random_embedding(storey, rng, with_windows) for _ in range(EMBEDDINGS)]
        best: tuple[Slice, Spans] | None = None
        least = inf
        while self._spent <= (FRESH_SHARE if best else HOPELESS) * self._effort:
            starts = [first_region(storey, rng.choice(embeddings), boxes(), rng) for _ in range(STARTS)]
            self._spent += START_EFFORT + STARTS * len(storey.rooms)
            spans: Spans = {}
            whole = self._sliced(min(starts, key=lambda start: estimate(storey, start, {})), spans)
            if whole and (cost := self._cost(whole, spans)) < least and self._is_sound(whole):
                best, least = (whole, spans), cost
        return self._improved(*best) if best else None

    def _improved(self, whole: Slice, spans: Spans) -> Slice:
        """Slice the parts around costly pieces again, and keep what is better."""
        end = self._spent + (1 - FRESH_SHARE) * self._effort
        paths: list[list[Slice]] = []
        while whole.halves and self._spent < end:
            if not paths:
                paths = list(whole.paths())
                blames = [self._cost(path[0], spans) for path in paths]
                if sum(blames) < GOOD_ENOUGH * len(paths):
                    break
            (path,) = self._rng.choices(paths, blames)
            height = 1
            while height < len(path) - 1 and self._rng.random() < CLIMB_ODDS:
                height += 1
            part, new_spans = path[height], dict(spans)
            new = self._sliced(part.region, new_spans)
            if new and self._cost(new, new_spans) < self._cost(part, spans) - LEAST_GAIN:
                before = part.front, part.halves
                part.front, part.halves = new.front, new.halves
                if self._is_sound(whole):
                    spans, paths = new_spans, []
                else:
                    part.front, part.halves = before
        return whole

    def _is_sound(self, whole: Slice) -> bool:
        self._spent += CHECK_EFFORT * len(self._storey.rooms)
        return not _has_ring(whole) and self._fits(whole)

    def _sliced(self, region: Region, spans: Spans) -> Slice | None:
        """Slice a region to the end, and note its pieces' walls in `spans`."""
        if len(region.areas) == 1:
            for side, terminals in enumerate(region.terminals):
                span = region.box[1 - side % 2], region.box[3 - side % 2]
                spans.update(((contact, side), span) for contact, _ in terminals)
            return Slice(region)
        if region.idle_cuts > MOST_IDLE_CUTS or not (cut := self._best_cut(region, spans)):
            return None
        self._share_out(cut, spans)
        counts = _rooms_along(cut)
        row = int(counts[0] <= counts[1])  # goes first, so that its hub knows where to reach
        first = self._sliced(cut.halves[row], spans)
        if first and (second := self._sliced(cut.halves[1 - row], spans)):
            return Slice(region, cut.front, (second, first) if row else (first, second))
        return None

    def _best_cut(self, region: Region, spans: Spans) -> Split | None:
        cutter = Cutter(self._storey, region, spans, self._rng)
        wanted = min(CUTS_TRIED + len(region.areas), MOST_CUTS_TRIED)
        offers: list[tuple[float, Split]] = []
        for tried in range(PATIENCE):
            if tried >= wanted and offers:
                break
            self._spent += len(region.areas)
            cut = cutter.random_cut(unwrap=tried >= wanted)
            if cut and (region.idle_cuts < FREE_IDLE_CUTS or _makes_way(cut)):
                offers.append((self._promise(cut, spans), cut))
        return min(offers, key=lambda offer: offer[0])[1] if offers else None

    def _promise(self, cut: Split, spans: Spans) -> float:
        """What a cut is likely to cost."""
        self._share_out(cut, spans)
        cost = sum(estimate(self._storey, half, spans) + IDLE_COST * half.idle_cuts for half in cut.halves)
        return cost + PAIR_COST * min(_rooms_along(cut)) + NOISE * self._rng.random()

    def _share_out(self, cut: Split, spans: Spans) -> None:
        """Guess where along a cut each contact will lie: its rooms on either side share the length in order."""
        along = 1 - cut.front % 2
        for half, side in zip(cut.halves, (cut.front, cut.front ^ 2), strict=True):
            terminals = half.terminals[side] if side in ASCENDING else half.terminals[side][::-1]
            frontages = {room: self._storey.rooms[room].frontage for _, room in terminals}
            scale = half.size(along) / (sum(frontages.values()) or 1)
            start = half.box[along]
            stretches = {}
            for room, frontage in frontages.items():
                stretches[room] = start, start + scale * frontage
                start += scale * frontage
            for contact, room in terminals:
                spans[contact, side] = stretches[room]

    def _cost(self, part: Slice, spans: Spans) -> float:
        pieces = list(part.pieces())
        storey = self._storey
        sides = {k: side for piece in pieces for side, terminals in enumerate(piece.terminals) for k, _ in terminals}
        return sum(piece_cost(storey, piece) for piece in pieces) + sum(
            contact_cost(storey, storey.contacts[k], spans[k, side], spans.get((k, side ^ 2)))
            for k, side in sides.items()
        )


def _makes_way(cut: Split) -> bool:
    """Whether a cut parts some rooms, or else takes a terminal round a corner, as a room that wraps others needs."""
    if not any(half.idle_cuts for half in cut.halves):
        return True
    piece = next(half for half in cut.halves if not half.idle_cuts)
    return len(piece.areas) > 1 or any(piece.terminals[(cut.front + turn) % 4] for turn in (1, 3))


def _rooms_along(cut: Split) -> list[int]:
    """How many rooms of each half have a contact across a cut."""
    sides = cut.front, cut.front ^ 2
    return [len({room for _, room in half.terminals[side]}) for half, side in zip(cut.halves, sides, strict=True)]


def _has_ring(whole: Slice) -> bool:
    """Whether a room encloses another."""
    boxes: dict[int, list[Box]] = defaultdict(list)
    for piece in whole.pieces():
        boxes[piece.room].append(piece.box)
    shapes = [shapely.union_all(shapely.box(*np.transpose(own))) for own in boxes.values() if len(own) >= RING_PIECES]
    return any(part.interiors for shape in shapes for part in shapely.get_parts(shape))
