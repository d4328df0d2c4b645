"""What a building is for: the sizes of its rooms, in lattice cells, and the types that they would like to be."""

from random import Random
from typing import NamedTuple

Range = tuple[int, int]


class Use(NamedTuple):
    """One building's habits. Its like rooms come out alike, since they share one bay and one unit."""

    name: str
    bay: int  # a room's width along its corridor
    depth: int
    passage: int  # a corridor's width
    variety: float  # how far bays differ, as the spread of their logarithm
    wishes: tuple[str, ...]  # types for its main rooms, the first that suits
    units: dict[str, float]  # the odds of each way to divide a bay
    services: float  # the odds that a bay holds a store, a bathroom or stairs


class _Habits(NamedTuple):
    bay: Range
    depth: Range
    passage: Range
    variety: tuple[float, ...]
    wishes: list[tuple[str, ...]]
    units: list[dict[str, float]]
    services: float


_PLAIN = {"plain": 1.0}
_SUITES = {"plain": 4, "strip": 3, "corner": 1.5, "yard": 0.15}
_SLEEPING = ("bedroom", "bathroom", "utility")
_HABITS = {
    "hotel": _Habits(
        (13, 18), (19, 28), (6, 9), (0,), [_SLEEPING], [{"corner": 1}, {"corner": 3, "plain": 1}, {"strip": 1}], 0.1
    ),
    "hostel": _Habits((11, 16), (15, 21), (6, 8), (0,), [_SLEEPING], [_PLAIN], 0.12),
    "office": _Habits((11, 19), (14, 22), (6, 10), (0, 0.3), [("study",), ("room",)], [_PLAIN], 0.15),
    "school": _Habits((22, 36), (22, 32), (8, 14), (0, 0.1), [("room",)], [_PLAIN, {"plain": 3, "strip": 1}], 0.2),
    "cells": _Habits((6, 13), (9, 15), (6, 14), (0,), [("room",), ("bathroom",), ("storage",)], [_PLAIN], 0.04),
    "flats": _Habits((28, 38), (24, 30), (6, 8), (0,), [("living_room",)], [{"flat": 1}], 0.12),
    "house": _Habits((13, 17), (15, 20), (5, 7), (0.1,), [_SLEEPING], [_SUITES], 0.25),
    "level": _Habits((15, 23), (15, 24), (6, 10), (0.1, 0.25), [("room",)], [_PLAIN], 0.0),
    "mixed": _Habits(
        (9, 19),
        (9, 23),
        (6, 12),
        (0, 0.3, 0.4, 0.5, 0.6),
        [()],
        [_PLAIN, {"plain": 6, "corner": 1.5, "strip": 1.5, "back": 1.5}, {"plain": 2, "corner": 1, "back": 1}],
        0.12,
    ),
}


def draw_use(name: str, rng: Random) -> Use:
    """One building's sizes and wishes, within the habits of its kind."""
    habits = _HABITS[name]
    return Use(
        name,
        bay=rng.randint(*habits.bay),
        depth=rng.randint(*habits.depth),
        passage=rng.randint(*habits.passage),
        variety=rng.choice(habits.variety),
        wishes=rng.choice(habits.wishes),
        units=rng.choice(habits.units),
        services=habits.services * rng.uniform(0.3, 1.7),
    )


def wishes_by_size(area: float, domestic: bool, rng: Random) -> tuple[str, ...]:
    """Types for a room of so many square metres that nobody planned."""
    if area < 4:
        odds = {"storage": 3.0, "bathroom": 2, "utility": 0.3}
    elif area < 9:
        odds = {"bathroom": 4.0, "storage": 2, "room": 1.5, "utility": 0.7, "kitchen": 0.4, "study": 0.4}
    elif area < 15:
        odds = {"room": 4.0, "bathroom": 2, "storage": 1, "study": 1, "kitchen": 1, "bedroom": 1 + 3 * domestic}
    elif area < 32:
        odds = {"room": 6.0, "bedroom": 0.5 + 5 * domestic, "kitchen": 1, "dining_room": 0.7, "study": 0.5}
    else:
        odds = {"room": 6.0, "living_room": 0.2 + domestic, "dining_room": 0.3}
    return tuple(rng.choices(list(odds), list(odds.values())))
