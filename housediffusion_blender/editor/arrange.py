"""Arranging bubbles: stress majorisation from several starts, keeping the one whose doors cross least."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..client.steps import Json, Steps
from ..plan.model import OUTSIDE
from .known_types import type_of, types_in
from .polygons import cross, unit

GAP = 1.5  # metres of door between two bubbles
ARROW_RADIUS = 0.8  # metres kept free round the tip of an entrance's arrow
# For each start, the share of a path's length that counts. Less is more compact, more untangles better.
SPREADS = (0.6,) * 5 + (1.0,) * 9
LEAST_STARTS = 3
PULLING_ROUNDS = 90
PARTING_ROUNDS = 30
PAIRS_PER_STEP = 60_000  # about two milliseconds

Anchors = dict[int, Sequence[float]]  # where the nodes that may not move lie


@dataclass(frozen=True)
class Arrangement:
    points: list[tuple[float, float]]  # for each room
    headings: dict[int, float]  # for each entrance, by its place among the doors


class _Graph(NamedTuple):
    """One storey. Its nodes are the rooms, and then the tip of each entrance's arrow."""

    radii: np.ndarray
    edges: np.ndarray
    entrances: dict[int, tuple[int, int]]  # a room and a tip, by the door's place


class _Try(NamedTuple):
    """In the order in which they are compared."""

    tangles: int
    spread: float
    stress: float
    seed: int
    points: np.ndarray


def radius_of(area: float) -> float:
    """Of the bubble that stands for a floor area."""
    return math.sqrt(area / math.pi)


def arrange(document: Json) -> Steps[Arrangement]:
    """Rooms that have a position or a polygon stay where they are. Stairs lie over the stairs that they join.

    A tall room keeps its place free on the storeys that it rises through.
    """
    rooms = document["rooms"]
    doors = [door["between"] if isinstance(door, dict) else door for door in document.get("doors", [])]
    radii = _radii(document)
    placed: dict[str, Any] = {}
    headings: dict[int, float] = {}
    for storey in sorted({room.get("storey", 0) for room in rooms}, key=abs):
        here = [room for room in rooms if 0 <= storey - room.get("storey", 0) < (room.get("storeys") or 1)]
        names = {room["id"] for room in here}
        over = {
            end: placed[other] for door in doors for end, other in (door, door[::-1]) if other in placed.keys() - names
        }
        wanted = [_anchor(room) or placed.get(room["id"]) or over.get(room["id"]) for room in here]
        anchors = {index: point for index, point in enumerate(wanted) if point}
        graph = _graph({room["id"]: radii[room["id"]] for room in here}, doors)
        arrangement = yield from _arrange_storey(graph, len(here), anchors)
        if placed and len(anchors) == 1:
            (pivot,) = anchors.values()
            arrangement = _turned_towards(arrangement, pivot, np.mean(list(placed.values()), 0))
        placed |= {room["id"]: point for room, point in zip(here, arrangement.points, strict=True)}
        headings = arrangement.headings | headings  # a tall room's entrances keep those of its own storey
    return Arrangement([placed[room["id"]] for room in rooms], headings)


def parted(document: Json, points: dict[str, np.ndarray]) -> dict[str, list[float]]:
    """The points of some rooms of one storey, pushed apart until their bubbles are clear of each other."""
    radii = _radii(document)
    moved = np.array(list(points.values()), dtype=float)
    moved += np.random.default_rng(0).normal(size=moved.shape) * 1e-4  # points that coincide have no way apart
    for _ in range(PARTING_ROUNDS):
        moved = _pulled(moved, _parting(moved, np.array([radii[name] for name in points])))
    return dict(zip(points, moved.round(2).tolist(), strict=True))


def _radii(document: Json) -> dict[str, float]:
    types = types_in(document)
    return {room["id"]: radius_of(room.get("area") or type_of(room, types).typical_area) for room in document["rooms"]}


def _turned_towards(arrangement: Arrangement, pivot: Sequence[float], aim: np.ndarray) -> Arrangement:
    """Round its stairs, so that a storey lies over the others."""
    spokes = np.subtract(arrangement.points, pivot)
    turn = _angle(aim - pivot) - _angle(spokes.mean(0))
    rotation = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    points = (spokes @ rotation).round(2) + pivot
    headings = {door: heading + turn for door, heading in arrangement.headings.items()}
    return Arrangement([(x, y) for x, y in points.tolist()], headings)


def _angle(vector: np.ndarray) -> float:
    return math.atan2(vector[1], vector[0])


def _arrange_storey(graph: _Graph, rooms: int, anchors: Anchors) -> Steps[Arrangement]:
    radii = graph.radii
    paths = _path_lengths(graph)
    adjacent = np.minimum(paths, radii[:, None] + radii + GAP)
    spreads = SPREADS[-1:] if len(anchors) == rooms else SPREADS
    tries = []
    for seed, spread in enumerate(spreads):
        distances = adjacent + spread * (paths - adjacent)
        points = np.random.default_rng(seed).normal(size=(len(radii), 2)) * distances.mean()
        points = yield from _relax(points, distances, radii, anchors)
        tries.append(_Try(_tangles(points, graph), spread, _stress(points, distances), seed, points))
        yield
        if len(tries) >= LEAST_STARTS and min(tries).tangles == 0:
            break
    points = min(tries).points
    if not anchors:
        points = _upright(points, rooms)
    headings = {door: _angle(points[tip] - points[room]) for door, (room, tip) in graph.entrances.items()}
    placed = [anchors.get(index) or points[index].round(2).tolist() for index in range(rooms)]
    return Arrangement([(x, y) for x, y in placed], headings)


def _anchor(room: Json) -> list[float] | None:
    if room.get("at"):
        return room["at"]
    return np.mean(room["polygon"], axis=0).round(2).tolist() if room.get("polygon") else None


def _graph(room_radii: dict[str, float], doors: list[list[str]]) -> _Graph:
    index = {name: place for place, name in enumerate(room_radii)}
    radii = list(room_radii.values())
    edges = []
    entrances = {}
    for place, between in enumerate(doors):
        ends = [index[side] for side in between if side in index]
        if len(ends) == 1 and OUTSIDE in between:
            entrances[place] = (ends[0], len(radii))
            ends.append(len(radii))
            radii.append(ARROW_RADIUS)
        if len(ends) == 2:
            edges.append(ends)
    return _Graph(np.array(radii), np.array(edges, dtype=int).reshape(-1, 2), entrances)


def _path_lengths(graph: _Graph) -> np.ndarray:
    """Between every two nodes (Floyd-Warshall). Parts that no path joins lie side by side."""
    radii = graph.radii
    lengths = np.full((len(radii), len(radii)), np.inf)
    a, b = graph.edges.T
    lengths[a, b] = lengths[b, a] = radii[a] + radii[b] + GAP
    np.fill_diagonal(lengths, 0)
    for via in range(len(radii)):
        np.minimum(lengths, lengths[:, via, None] + lengths[via], out=lengths)
    joined = np.isfinite(lengths)
    side_by_side = 0.6 * lengths[joined].max() + 2 * radii.max() + GAP
    return np.where(joined, lengths, side_by_side)


def _relax(points: np.ndarray, distances: np.ndarray, radii: np.ndarray, anchors: Anchors) -> Steps[np.ndarray]:
    """Pull the nodes towards their distances from each other, and then part those that still overlap."""
    weights = 1 / np.maximum(distances, 0.1) ** 2
    np.fill_diagonal(weights, 0)
    weights /= weights.sum(1, keepdims=True).clip(1e-9)
    fixed = list(anchors)
    places = np.reshape(list(anchors.values()), (-1, 2))
    rounds_per_step = max(1, PAIRS_PER_STEP // weights.size)
    points[fixed] = places
    for turn in range(PULLING_ROUNDS + PARTING_ROUNDS):
        pushes = weights * (distances / _apart(points) - 1) if turn < PULLING_ROUNDS else _parting(points, radii)
        points = _pulled(points, pushes)
        points[fixed] = places
        if turn % rounds_per_step == 0:
            yield
    return points


def _parting(points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The pushes with which each of two bubbles that are too close goes half the way."""
    touching = radii[:, None] + radii + 0.85 * GAP
    pushes = (touching / _apart(points) - 1).clip(0) / 2
    np.fill_diagonal(pushes, 0)
    return pushes


def _pulled(points: np.ndarray, pushes: np.ndarray) -> np.ndarray:
    """Each point moves away from each other one by a share of the distance between them; towards it, if negative."""
    return points + pushes.sum(1, keepdims=True) * points - pushes @ points


def _apart(points: np.ndarray) -> np.ndarray:
    x, y = points.T
    return np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2).clip(1e-6)


def _stress(points: np.ndarray, distances: np.ndarray) -> float:
    errors = (_apart(points) - distances) / np.maximum(distances, 0.1)
    return float((errors**2).sum())


def _tangles(points: np.ndarray, graph: _Graph) -> int:
    """How often a door crosses another, or runs through a bubble that is not its own."""
    a, b = graph.edges.T
    spans = points[b] - points[a]
    directions = unit(spans)[:, None]
    offsets = points - points[a, None]
    along = (directions * offsets).sum(2)  # (doors, nodes), like the next
    aside = cross(directions, offsets)
    straddles = aside[:, a] * aside[:, b] < -1e-6
    crossings = (straddles & straddles.T).sum() // 2
    between_ends = (along > 1e-3) & (along < np.linalg.norm(spans, axis=1)[:, None] - 1e-3)
    through = between_ends & (np.abs(aside) < graph.radii)
    return int(crossings + through.sum())


def _upright(points: np.ndarray, rooms: int) -> np.ndarray:
    """Centred, the long way running north so that it fits beside its house, the first entrance to the south."""
    points = points - points[:rooms].mean(0)
    _, axes = np.linalg.eigh(points.T @ points)
    points = points @ axes
    enters_from_north = len(points) > rooms and points[rooms, 1] > 0
    return -points if enters_from_north else points
