"""Whether a level can be played through, given its keys and its locked and one-way doors.

It reads what a diagram and a plan have in common: rooms with `keys`, and doors with `key` and `one_way`. The player
starts inside the entrance, and keeps each key for good.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from .model import OUTSIDE, Kind

Json = dict[str, Any]


class Trap(StrEnum):
    NO_KEY = "no_key"
    KEY_BEHIND_ITS_DOOR = "key_behind_its_door"
    KEY_OUT_OF_REACH = "key_out_of_reach"
    WRONG_WAY = "wrong_way"
    STUCK = "stuck"
    STUCK_WITHOUT_KEY = "stuck_without_key"


@dataclass(frozen=True)
class Finding:
    kind: Trap
    door: tuple[str, str]
    message: str


class _Door(NamedTuple):
    start: str
    end: str
    key: str
    one_way: bool


def findings(document: Json) -> list[Finding]:
    """What stops a player, door by door."""
    if not any(door.get("key") or door.get("one_way") for door in _doors_of(document)):
        return []
    level = _Level(document)
    return [finding for door in level.doors for finding in (*level.lock_faults(door), *level.way_faults(door))]


def _doors_of(document: Json) -> list[Json]:
    doors = (door if isinstance(door, dict) else {"between": door} for door in document.get("doors", []))
    return [door for door in doors if door.get("kind") != Kind.OVERLOOK]


class _Level:
    def __init__(self, document: Json) -> None:
        self.doors = [
            _Door(door["between"][0], door["between"][1], door.get("key") or "", bool(door.get("one_way")))
            for door in _doors_of(document)
        ]
        self._keys_in = {room["id"]: set(room.get("keys") or ()) for room in document["rooms"]}
        self._all_keys = set().union(*self._keys_in.values())
        self._ways: dict[str, list[tuple[str, str]]] = defaultdict(list)  # to where, and with which key
        for door in self.doors:
            self._ways[door.start].append((door.end, door.key))
            if not door.one_way:
                self._ways[door.end].append((door.start, door.key))
        self._start = _starting_room(document, self.doors)
        self._reached, self._found = self._explore(self._start)
        self._unlocked, self._unlocked_keys = self._explore(self._start, held={door.key for door in self.doors})
        self._without = {key: self._explore(self._start, shunned=key)[0] for key in self._found}

    def lock_faults(self, door: _Door) -> Iterator[Finding]:
        if not door.key or door.key in self._found:
            return
        between, key = (door.start, door.end), f"“{door.key}”"
        place = f"between '{door.start}' and '{door.end}'"
        if door.key not in self._all_keys:
            yield Finding(Trap.NO_KEY, between, f"No room holds the key {key}, which opens the door {place}.")
        elif self._reached.isdisjoint(between):
            return  # an earlier door is to blame
        elif door.key in self._unlocked_keys - self._explore(self._start, held=self._all_keys - {door.key})[1]:
            if not self._reached.issuperset(between):
                yield Finding(Trap.KEY_BEHIND_ITS_DOOR, between, f"The key {key} lies behind its own door, {place}.")
        else:
            yield Finding(
                Trap.KEY_OUT_OF_REACH, between, f"The player cannot get to the key {key} for the door {place}."
            )

    def way_faults(self, door: _Door) -> Iterator[Finding]:
        if not door.one_way:
            return
        between, name = (door.start, door.end), f"The one-way door from '{door.start}' to '{door.end}'"
        if door.start != OUTSIDE and door.start not in self._unlocked and door.end in self._unlocked:
            yield Finding(Trap.WRONG_WAY, between, f"{name} faces the wrong way: nothing leads into '{door.start}'.")
        if door.start not in self._reached or (door.key and door.key not in self._found):
            return
        sure = {key for key, reached in self._without.items() if key == door.key or door.start not in reached}
        if not self._gets_out(door, self._found):
            yield Finding(Trap.STUCK, between, f"{name} leaves the player stuck. Add a way back, or a way out.")
        elif not self._gets_out(door, sure):
            missed = [key for key in sorted(self._found - sure) if not self._gets_out(door, self._found - {key})]
            keys = " and ".join(f"“{key}”" for key in missed or sorted(self._found - sure))
            yield Finding(Trap.STUCK_WITHOUT_KEY, between, f"{name} leaves a player stuck who has not taken {keys}.")

    def _gets_out(self, door: _Door, held: set[str]) -> bool:
        """Whether a player who has gone through with these keys can come back, or leave the building."""
        return not self._explore(door.end, held)[0].isdisjoint((door.start, OUTSIDE))

    def _explore(self, start: str, held: set[str] | None = None, shunned: str = "") -> tuple[set[str], set[str]]:
        """The rooms that can be reached, and the keys in them. The shunned key is never picked up."""
        reached: set[str] = set()
        found: set[str] = set()
        behind: dict[str, list[str]] = defaultdict(list)  # the rooms that wait for each key
        waiting = [start]
        while waiting:
            room = waiting.pop()
            if room in reached:
                continue
            reached.add(room)
            for key in self._keys_in.get(room, set()) - {shunned}:
                found.add(key)
                waiting += behind.pop(key, [])
            for beyond, key in self._ways[room]:
                opens = not key or key in found or key in (held or ())
                (waiting if opens else behind[key]).append(beyond)
        return reached, found


def _starting_room(document: Json, doors: list[_Door]) -> str:
    """The one that `access.starting_room` gives for the plan."""
    storeys = {room["id"]: room.get("storey", 0) for room in document["rooms"]}
    behind_entrances = [side for door in doors if OUTSIDE in door[:2] for side in door[:2] if side in storeys]
    return min(behind_entrances or storeys, key=lambda room: (abs(storeys[room]), storeys[room]))
