"""Dividing the rooms of a region in two, so that no contacts cross.

A line sweeps from the region's back to its front and passes one room at a time. The contacts that it cuts stay in
order, so each half again has a planar embedding. The line may also stop inside one room, which splits that room.
"""

from math import inf
from random import Random
from typing import NamedTuple

from model_server.pipeline.fallback.needs import Adjacency
from model_server.pipeline.fallback.regions import Region, StoreyNeeds, Terminal

AT_ONCE = -inf  # the order of a room that is passed as soon as it can be, whatever area is behind
TIGHT_ODDS = 0.6  # that a piece behind the line has no contact with a room ahead of it
JOINT_WANTED = 1.5  # metres between two pieces of a room


class Division(NamedTuple):
    back: int  # the side that the sweep started from
    rotations: dict[int, list[int]]  # of the rooms behind the line
    crossing: list[Terminal]  # from left to right, each with its room ahead of the line
    left: int  # how many of the left side's terminals are ahead of the line
    right: int
    split: int | None  # the room on both sides of the line
    rest: list[int]  # the rotation of its piece ahead


class Branch(NamedTuple):
    """A tree of rooms without terminals. It may hang anywhere around its parent."""

    root: int
    parent: int
    contact: int


def branches_of(storey: StoreyNeeds, region: Region) -> list[Branch]:
    """All of them, each after those that hang from it."""
    found: dict[int, Branch] = {}
    remaining = {room: len(rotation) for room, rotation in region.rotations.items()}
    tips = [room for room, count in remaining.items() if count == 1]
    for tip in tips:
        contact = next(contact for contact in region.rotations[tip] if contact not in found)
        if contact not in region.leaving:
            parent = storey.contacts[contact].other(tip)
            found[contact] = Branch(tip, parent, contact)
            remaining[parent] -= 1
            if remaining[parent] == 1:
                tips.append(parent)
    return list(found.values())


class Sweep:
    """The line starts out bent along the left, back and right sides, and so cuts all of their terminals."""

    def __init__(self, storey: StoreyNeeds, region: Region, back: int, loose: set[int], rng: Random) -> None:
        self._storey = storey
        self._region = region
        self._back = back
        self._loose = loose  # the contacts that branches hang by
        self._rng = rng
        left, behind, right, front = (region.terminals[(back + turn) % 4] for turn in (-1, 0, 1, 2))
        self._line = [*left, *behind, *right]
        self._left = len(left)
        self._right = len(right)
        self._behind = {contact for contact, _ in behind}  # that the line has yet to leave behind
        self._held = {room for _, room in front}  # rooms that must stay ahead
        self.spanning = self._held.intersection(room for _, room in behind)  # rooms that only a split gets past
        self._passed: dict[int, list[int]] = {}
        self._split: int | None = None
        self._rest: list[int] = []

    def run(self, order: dict[int, float], area: float, split: int | None) -> Division | None:
        """Pass rooms, the lowest in order that can be, until about an area is behind. Half of `split` counts."""
        areas = self._region.areas
        while runs := self._ready(split):
            room = min(runs, key=order.__getitem__)
            step = areas[room] / 2 if room == split else areas[room]
            is_last = room != split and self._split is None and len(self._passed) == len(areas) - 1
            is_far_enough = self._passed and not self._behind and step / 2 > area
            if is_last or (is_far_enough and order[room] != AT_ONCE):
                break
            self._pass(room, *runs[room], room == split)
            area -= step
        if self._behind or not self._passed:
            return None
        crossing = self._line[self._left : len(self._line) - self._right]
        return Division(self._back, self._passed, crossing, self._left, self._right, self._split, self._rest)

    def _ready(self, split: int | None) -> dict[int, tuple[int, int]]:
        """The rooms that can be passed next, each with the stretch of the line that leads to it."""
        line = self._line
        first, last = self._left, len(line) - self._right
        runs: dict[int, tuple[int, int]] = {}
        blocked = set(self._held)
        start = 0
        for end, (_, room) in enumerate(line, 1):
            if end < len(line) and line[end][1] == room:
                continue
            is_in_reach = start <= last and end >= first
            if room in runs or not (is_in_reach or room == split):
                blocked.add(room)
            if is_in_reach:
                runs[room] = start, end
            start = end
        ready = {room: run for room, run in runs.items() if room not in blocked and room != split}
        if split in runs and self._split is None:
            start, end = runs[split]
            if not any(room == split and contact in self._behind for contact, room in line[:start] + line[end:]):
                ready[split] = start, end
        return ready

    def _pass(self, room: int, start: int, end: int, is_split: bool) -> None:
        last = len(self._line) - self._right
        if is_split:  # its terminals on the left and right may go to either piece
            start = self._rng.randint(start, max(min(self._left, end - 1), start))
            end = self._rng.randint(min(max(last, start + 1), end), end)
        reached = [contact for contact, _ in self._line[start:end]]
        onward = self._onward(room, reached)
        if is_split:
            onward = self._keep_piece(room, onward)
        contacts = self._storey.contacts
        self._right = min(self._right, len(self._line) - end)
        self._left = min(self._left, start)
        self._line[start:end] = [(k, contacts[k].other(room)) for k in reversed(onward)]
        self._behind.difference_update(reached)
        self._passed[room] = reached + onward

    def _onward(self, room: int, reached: list[int]) -> list[int]:
        """A room's other contacts, from right to left."""
        rotation = self._region.rotations[room]
        after = rotation.index(reached[-1]) + 1
        others = [contact for contact in rotation[after:] + rotation[:after] if contact not in reached]
        onward = [contact for contact in others if contact not in self._loose]
        for contact in self._loose.intersection(others):
            onward.insert(self._rng.randint(0, len(onward)), contact)
        return onward

    def _keep_piece(self, room: int, onward: list[int]) -> list[int]:
        """Leave a run of a room's contacts to a piece ahead of the line. A joint to that piece takes their place."""
        on_line = {contact for contact, _ in self._line}
        bound = [k for k, contact in enumerate(onward) if contact in on_line or contact in self._region.leaving]
        bound = bound or [self._rng.randint(0, len(onward))]
        low = self._rng.randint(0, bound[0])
        high = self._rng.randint(min(bound[-1] + 1, len(onward)), len(onward))
        if not self._loose.intersection(onward) and self._rng.random() < TIGHT_ODDS:
            low, high = 0, len(onward)
        needs = self._storey.rooms[room]
        wanted = max(needs.width if needs.is_corridor else JOINT_WANTED, needs.least_width)
        joint = self._storey.add_contact(Adjacency(room, room, needs.least_width, wanted))
        self._split = room
        self._rest = [joint, *onward[low:high]]
        return [*onward[:low], joint, *onward[high:]]
