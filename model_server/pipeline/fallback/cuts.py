"""Random ways to cut a region in two."""

from collections import Counter, defaultdict
from math import log, sqrt
from random import Random
from typing import NamedTuple

from model_server.pipeline.fallback.regions import ASCENDING, SIDES, Box, Region, StoreyNeeds
from model_server.pipeline.fallback.sweeps import AT_ONCE, Division, Sweep, branches_of

SPLIT_ODDS = 0.3  # that a cut which need not split a room tries to
THICKEN_ODDS = 0.6  # that a split gives the smaller half the depth that its rooms want
FOLLOW_ODDS = 0.7  # that each piece of a split room keeps its branches on its own side
SUITE_SHARE = 0.7  # of a region, up to which a room and its branches may be kept together
SMOOTHINGS = 4
LEAST_PIECE = 1.5  # square metres
LEAST_SHARE = 0.25  # of a room that is too small for that
SHARES = (0.1, 0.9)  # of a region's area that a sweep aims to pass
DEPTHS = (0.8, 1.4)  # of a thickened half, over the side of its largest room's square
# The greatest weights, drawn anew for each sweep, of what makes it pass a room early:
FEW_CONTACTS = 0.4  # for each contact
BY_FACADE = 1.0
BY_AREA = 0.5  # for each factor of e

Span = tuple[float, float]
Spans = dict[tuple[int, int], Span]  # the wall that a contact has from the piece whose given side it leaves by


class Split(NamedTuple):
    front: int  # the side of the first half that the second lies on
    halves: tuple[Region, Region]


class Cutter:
    def __init__(self, storey: StoreyNeeds, region: Region, spans: Spans, rng: Random) -> None:
        self._storey = storey
        self._region = region
        self._rng = rng
        self._branches = branches_of(storey, region)
        self._loose = {branch.contact for branch in self._branches}
        self._suites = dict(region.areas)  # the area of each room with its branches
        for root, parent, _ in self._branches:
            self._suites[parent] += self._suites[root]
        self._places = [self._places_along(axis, spans) for axis in (0, 1)]
        self._hubs = [room for room in region.areas if not storey.rooms[room].is_whole]
        terminals = Counter(room for side in region.terminals for _, room in side)
        self._wrappers = [room for room in self._hubs if terminals[room] > 1]
        self._hub_weights = [region.areas[room] * len(region.rotations[room]) for room in self._hubs]

    def random_cut(self, unwrap: bool) -> Split | None:
        """One try, which fails where the terminals allow no such cut.

        With `unwrap`, it splits a room that has several terminals, since only those can stand in the way of all cuts.
        """
        rng, region = self._rng, self._region
        back = rng.choice(SIDES)
        sweep = Sweep(self._storey, region, back, self._loose, rng)
        split = min(sweep.spanning, default=None)
        if len(sweep.spanning) > 1 or (split is not None and split not in self._hubs):
            return None
        if split is None and unwrap and self._wrappers:
            split = rng.choice(self._wrappers)
        elif split is None and self._hubs and rng.random() < SPLIT_ODDS:
            (split,) = rng.choices(self._hubs, self._hub_weights)
        area = sum(region.areas.values())
        order = self._order(back) | dict.fromkeys(self._kept_together(area, split), AT_ONCE)
        division = sweep.run(order, rng.triangular(*SHARES) * area, split)
        return self._halved(division) if division else None

    def _kept_together(self, area: float, split: int | None) -> set[int]:
        """The rooms that stay on their parent's side: those of small suites, and mostly those of a split room."""
        largest = self._rng.uniform(0, SUITE_SHARE) * area
        follows_split = self._rng.random() < FOLLOW_ODDS
        kept: set[int] = set()
        for root, parent, _ in reversed(self._branches):
            if parent in kept or self._suites[parent] < largest or (parent == split and follows_split):
                kept.add(root)
        return kept

    def _places_along(self, axis: int, spans: Spans) -> dict[int, float]:
        """From 0 to 1, where each room is likely to lie: at its terminals or its pin, or else among its neighbours."""
        region, contacts = self._region, self._storey.contacts
        start, size = region.box[axis], region.size(axis)
        hints: dict[int, list[float]] = defaultdict(list)
        for side, terminals in enumerate(region.terminals):
            for rank, (contact, room) in enumerate(terminals if side in ASCENDING else terminals[::-1]):
                span = spans.get((contact, side ^ 2))
                if side % 2 == axis:
                    hints[room].append(side // 2)
                elif span and span[1] - span[0] < size:
                    hints[room].append((sum(span) / 2 - start) / size)
                else:
                    hints[room].append((rank + 0.5) / len(terminals))
        for room in self._storey.pins.keys() & region.areas.keys():
            pinned = self._storey.pins[room].box
            hints[room] = [((pinned[axis] + pinned[axis + 2]) / 2 - start) / size]
        places = dict.fromkeys(region.areas, 0.5) | {room: sum(own) / len(own) for room, own in hints.items()}
        inner = {
            room: [contacts[k].other(room) for k in region.rotations[room]] for room in places if room not in hints
        }
        for _ in range(SMOOTHINGS):
            for room, others in inner.items():
                places[room] = sum(places[other] for other in others) / len(others)
        return places

    def _order(self, back: int) -> dict[int, float]:
        """When a sweep should pass each room: by its place, and by a random mix of what else may matter."""
        rng, region = self._rng, self._region
        places = self._places[back % 2]
        disorder = rng.random()
        per_contact = disorder * rng.uniform(0, FEW_CONTACTS)
        per_facade = disorder * rng.uniform(-BY_FACADE, BY_FACADE)
        per_area = disorder * rng.uniform(-BY_AREA, BY_AREA)
        order = {}
        for room, area in region.areas.items():
            order[room] = (places[room] if back < 2 else 1 - places[room]) + disorder * rng.random()
            order[room] += per_contact * len(region.rotations[room]) + per_area * log(area)
            order[room] += per_facade * self._storey.rooms[room].wants_facade
        return order

    def _halved(self, division: Division) -> Split:
        region, back, split = self._region, division.back, division.split
        left, right, front = (back - 1) % 4, (back + 1) % 4, back ^ 2
        behind = {room: region.areas[room] for room in division.rotations if room != split}
        ahead = {room: area for room, area in region.areas.items() if room not in division.rotations}
        rotations = [division.rotations, {room: region.rotations[room] for room in ahead}]
        arms = [region.arms, region.arms]
        if split is not None:
            behind[split] = self._piece_behind(division, split, behind, ahead)
            ahead[split] = region.areas[split] - behind[split]
            rotations[1][split] = division.rest
            arms[behind[split] > ahead[split]] |= {split}

        contacts = self._storey.contacts
        near, far = list(region.terminals), list(region.terminals)
        near[front] = [(k, contacts[k].other(room)) for k, room in reversed(division.crossing)]
        far[back] = division.crossing
        far[left], near[left] = near[left][: division.left], near[left][division.left :]
        right_behind = len(near[right]) - division.right
        near[right], far[right] = near[right][:right_behind], near[right][right_behind:]

        share = sum(behind.values()) / sum(region.areas.values())
        at = region.box[back] + share * (region.box[front] - region.box[back])
        first, second = (
            Region(
                _with_side(region.box, side, at),
                areas,
                arms[half],
                rotations[half],
                terminals,
                [facade for facade in region.facades if facade != side],
                region.idle_cuts + 1 if len(areas) == len(region.areas) else 0,
            )
            for half, (side, areas, terminals) in enumerate([(front, behind, near), (back, ahead, far)])
        )
        return Split(front, (first, second))

    def _piece_behind(self, division: Division, room: int, behind: dict[int, float], ahead: dict[int, float]) -> float:
        """The area of a split room that lies behind the line."""
        area = self._region.areas[room]
        least = min(LEAST_PIECE, LEAST_SHARE * area)
        smaller = min((half for half in (behind, ahead) if half), key=lambda half: sum(half.values()))
        if self._rng.random() < THICKEN_ODDS:
            depth = sqrt(max(smaller.values())) * self._rng.uniform(*DEPTHS)
            filling = depth * self._region.size(1 - division.back % 2) - sum(smaller.values())
            piece = filling if smaller is behind else area - filling
        else:
            own, others = len(division.rotations[room]), len(division.rest)
            piece = area * self._rng.triangular(0, 1, own / (own + others))
        return min(max(piece, least), area - least)


def _with_side(box: Box, side: int, at: float) -> Box:
    west, south, east, north = (at if own == side else box[own] for own in SIDES)
    return west, south, east, north
