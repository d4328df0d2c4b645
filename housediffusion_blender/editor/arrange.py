"""Laying out bubbles: stress majorisation from several starts, keeping the one whose doors cross least."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..catalog.room_types import ROOM_TYPES
from ..client.steps import Json, Steps
from .naming import OUTSIDE

GAP = 1.5  # metres of door between two bubbles
# For each start, the share of a path's length that counts. Less is more compact, more untangles better.
SPREADS = (0.6,) * 5 + (1.0,) * 9
ROUNDS = 90
PAIRS_PER_STEP = 60_000  # about two milliseconds


@dataclass(frozen=True)
class Layout:
    points: list[tuple[float, float]]  # for each room
    headings: dict[int, float]  # for each entrance, by its place among the doors


def radius_of(area: float) -> float:
    return math.sqrt(area / math.pi)


def arrange(document: Json) -> Steps[Layout]:
    """Rooms that have a position or a polygon stay where they are. Stairs lie over the stairs that they join."""
    rooms = document["rooms"]
    doors = [door["between"] if isinstance(door, dict) else door for door in document.get("doors", [])]
    placed: dict[str, Any] = {}
    headings: dict[int, float] = {}
    for storey in sorted({room.get("storey", 0) for room in rooms}, key=abs):
        here = [room for room in rooms if room.get("storey", 0) == storey]
        over = {end: placed[other] for door in doors for end, other in (door, door[::-1]) if other in placed}
        anchored = [{**room, "at": _anchor(room) or over.get(room["id"])} for room in here]
        layout = yield from _arrange_storey(anchored, doors)
        pivots = [room["at"] for room in anchored if room["at"]]
        if placed and len(pivots) == 1:
            layout = _turned_towards(layout, pivots[0], np.mean(list(placed.values()), 0))
        placed |= {room["id"]: point for room, point in zip(here, layout.points, strict=True)}
        headings |= layout.headings
    return Layout([placed[room["id"]] for room in rooms], headings)


def _turned_towards(layout: Layout, pivot: Sequence[float], aim: np.ndarray) -> Layout:
    """Round its stairs, so that a storey lies over the others."""
    centre = complex(*pivot)
    spokes = np.array(layout.points) @ [1, 1j] - centre
    turn = float(np.angle(complex(*aim) - centre) - np.angle(spokes.mean()))
    points = [(point.real, point.imag) for point in (centre + (spokes * np.exp(1j * turn)).round(2)).tolist()]
    return Layout(points, {door: heading + turn for door, heading in layout.headings.items()})


def _arrange_storey(rooms: list[Json], doors: list[list[str]]) -> Steps[Layout]:
    radii, links, entrances = _graph(rooms, doors)
    anchors = {index: room["at"] for index, room in enumerate(rooms) if room["at"]}
    paths = _path_lengths(radii, links)
    adjacent = np.minimum(paths, radii[:, None] + radii + GAP)
    tries = []
    for seed, spread in enumerate(SPREADS[-1:] if len(anchors) == len(rooms) else SPREADS):
        distances = adjacent + spread * (paths - adjacent)
        points = np.random.default_rng(seed).normal(size=(len(radii), 2)) * distances.mean()
        points = yield from _relax(points, distances, radii, anchors)
        tries.append((_tangles(points, radii, links), spread, _stress(points, distances), seed, points))
        yield
        if seed >= 2 and min(tries)[0] == 0:
            break
    points = min(tries)[-1]
    if not anchors:
        points = _upright(points, len(rooms))
    headings = {door: math.atan2(*(points[tip] - points[room])[::-1]) for door, (room, tip) in entrances.items()}
    placed = [anchors.get(index) or points[index].round(2).tolist() for index in range(len(rooms))]
    return Layout([(x, y) for x, y in placed], headings)


def _anchor(room: Json) -> list[float] | None:
    return room.get("at") or (np.mean(room["polygon"], axis=0).round(2).tolist() if room.get("polygon") else None)


def _graph(rooms: list[Json], doors: list[list[str]]) -> tuple[np.ndarray, np.ndarray, dict[int, tuple[int, int]]]:
    """Radii and links. Each entrance ends at a small node of its own, which leaves space for its arrow."""
    index = {room["id"]: place for place, room in enumerate(rooms)}
    radii = [
        radius_of(room.get("area") or ROOM_TYPES.get(room["type"], ROOM_TYPES["room"]).typical_area) for room in rooms
    ]
    links, entrances = [], {}
    for place, between in enumerate(doors):
        ends = [index[side] for side in between if side in index]
        if len(ends) == 1 and OUTSIDE in between:
            entrances[place] = (ends[0], len(radii))
            ends.append(len(radii))
            radii.append(0.8)
        if len(ends) == 2:
            links.append(ends)
    return np.array(radii), np.array(links, dtype=int).reshape(-1, 2), entrances


def _path_lengths(radii: np.ndarray, links: np.ndarray) -> np.ndarray:
    lengths = np.full((len(radii), len(radii)), np.inf)
    a, b = links.T
    lengths[a, b] = lengths[b, a] = radii[a] + radii[b] + GAP
    np.fill_diagonal(lengths, 0)
    for via in range(len(radii)):
        np.minimum(lengths, lengths[:, via, None] + lengths[via], out=lengths)
    joined = np.isfinite(lengths)
    return np.where(joined, lengths, 0.6 * lengths[joined].max() + 2 * radii.max() + GAP)


def _relax(
    points: np.ndarray, distances: np.ndarray, radii: np.ndarray, anchors: dict[int, list[float]]
) -> Steps[np.ndarray]:
    others = ~np.eye(len(points), dtype=bool)
    weights = others / np.maximum(distances, 0.1) ** 2
    touching = radii[:, None] + radii + 0.85 * GAP
    fixed, places = list(anchors), np.reshape(list(anchors.values()), (-1, 2))
    points[fixed] = places
    for turn in range(ROUNDS + ROUNDS // 3):
        apart = _apart(points)
        if turn < ROUNDS:
            pull = weights * (distances / apart - 1) / weights.sum(1, keepdims=True).clip(1e-9)
        else:  # only part the bubbles that still overlap
            pull = others * (touching / apart - 1).clip(0) / 2
        points = points + pull.sum(1, keepdims=True) * points - pull @ points
        points[fixed] = places
        if turn % max(1, PAIRS_PER_STEP // others.size) == 0:
            yield
    return points


def _apart(points: np.ndarray) -> np.ndarray:
    x, y = points.T
    return np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2).clip(1e-6)


def _stress(points: np.ndarray, distances: np.ndarray) -> float:
    return float((((_apart(points) - distances) / np.maximum(distances, 0.1)) ** 2).sum())


def _tangles(points: np.ndarray, radii: np.ndarray, links: np.ndarray) -> int:
    """How often a door crosses another, or runs through a bubble that is not its own."""
    flat = points @ [1, 1j]
    a, b = links.T
    along = flat[b] - flat[a]
    # Each node in each door's frame: metres along the door and to its left.
    local = (flat - flat[a, None]) * np.exp(-1j * np.angle(along))[:, None]
    straddles = local.imag[:, a] * local.imag[:, b] < -1e-6
    through = (np.abs(local.imag) < radii) & (local.real > 1e-3) & (local.real < np.abs(along)[:, None] - 1e-3)
    return int((straddles & straddles.T).sum() // 2 + through.sum())


def _upright(points: np.ndarray, rooms: int) -> np.ndarray:
    """Centred, the long way running north so that it fits beside its house, the first entrance to the south."""
    points = points - points[:rooms].mean(0)
    points = points @ np.linalg.eigh(points.T @ points)[1]
    return -points if len(points) > rooms and points[rooms, 1] > 0 else points
