"""A rectangle with the rooms that it holds, and the first one of a storey."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple, cast

import networkx as nx

from model_server.floorplan.layout import OUTSIDE
from model_server.floorplan.validity import MIN_PASSAGE
from model_server.pipeline.fallback.needs import Adjacency, RoomNeeds

KEPT_LIT = 0.7  # the share of rooms that go on asking for a facade, where not all can have one

# Sides are numbered counter-clockwise from the west, which is also the order of a box's coordinates.
# So `side % 2` is the axis that a side lies across, and `side ^ 2` is the side opposite.
SIDES = range(4)
ASCENDING = (1, 2)  # the sides along which counter-clockwise is the way of the axis
Box = tuple[float, float, float, float]
Terminal = tuple[int, int]  # a contact that leaves a region, and its room within


class Pin(NamedTuple):
    """Where a stairwell lies on the storey above."""

    box: Box
    lengthwise: int  # the axis of its length
    covered: tuple[int, ...]  # the sides on which that storey reaches beyond it, and so must this one


@dataclass
class StoreyNeeds:
    """What all the regions of a storey share."""

    rooms: list[RoomNeeds]
    doors: list[Adjacency]
    pins: dict[int, Pin]
    above: Box | None  # the storey that it carries
    closed: frozenset[int] = frozenset()  # the sides that are party walls
    front: tuple[int, int] | None = None  # the room of the front door, and the side that it belongs on
    contacts: list[Adjacency] = field(init=False)  # the doors, and then the windows and joints that are tried

    def __post_init__(self) -> None:
        self.contacts = list(self.doors)

    def add_contact(self, contact: Adjacency) -> int:
        self.contacts.append(contact)
        return len(self.contacts) - 1


@dataclass
class Region:
    """It holds at most one piece of a room. Rotations and terminals are counter-clockwise, and never cross."""

    box: Box
    areas: dict[int, float]  # of each room's piece
    arms: frozenset[int]  # the rooms whose main piece is elsewhere
    rotations: dict[int, list[int]]  # the contacts around each piece
    terminals: list[list[Terminal]]  # on each side
    facades: list[int]  # the sides that are outer walls
    idle_cuts: int = 0  # how many cuts in a row have taken no room from it

    @cached_property
    def leaving(self) -> set[int]:
        """The contacts that are terminals."""
        return {contact for side in self.terminals for contact, _ in side}

    @property
    def room(self) -> int:
        """The room of a region that holds only one."""
        (room,) = self.areas
        return room

    @property
    def lengthwise(self) -> int:
        """The axis along which it is longer."""
        return int(self.size(1) > self.size(0))

    def size(self, axis: int) -> float:
        return self.box[axis + 2] - self.box[axis]


class Embedding(NamedTuple):
    rotations: dict[int, list[int]]
    outer: list[Terminal]  # counter-clockwise around the storey


def random_embedding(storey: StoreyNeeds, rng: Random, with_windows: bool) -> Embedding:
    """A planar embedding of a storey's doors, which leaves many of the rooms that want a facade on its outer face.

    `with_windows` gives those rooms a contact with the outside, so that every slicing keeps them on a facade.
    """
    rooms = range(len(storey.rooms))
    doors = [(door.a, door.b, {"contact": number}) for number, door in enumerate(storey.doors)]
    graph: nx.Graph = nx.empty_graph(rng.sample([OUTSIDE, *rooms], len(rooms) + 1))
    graph.add_edges_from(rng.sample(doors, len(doors)))
    # Cuts start from terminals, so each part of the storey needs one.
    starts = [rng.choice(sorted(part)) for part in nx.connected_components(graph) if OUTSIDE not in part]
    graph.add_edges_from((room, OUTSIDE) for room in starts)

    lit = [room for room in rooms if storey.rooms[room].wants_facade and room not in storey.pins]
    while True:
        opened = graph.copy()
        opened.add_edges_from((room, OUTSIDE) for room in rng.sample(lit, len(lit)))
        is_planar, found = nx.check_planarity(opened)
        if is_planar or not lit:
            break
        lit = rng.sample(lit, int(KEPT_LIT * len(lit)))
    if with_windows:
        graph = opened
    for room, edge in graph[OUTSIDE].items():
        if "contact" not in edge:
            edge["contact"] = storey.add_contact(Adjacency(room, OUTSIDE, MIN_PASSAGE, MIN_PASSAGE))

    clockwise = cast(nx.PlanarEmbedding, found).get_data()
    around = {node: [other for other in clockwise[node] if graph.has_edge(node, other)] for node in graph}
    rotations = {room: [graph[room][other]["contact"] for other in reversed(around[room])] for room in rooms}
    outer = [(graph[room][OUTSIDE]["contact"], room) for room in around[OUTSIDE]]
    if len(outer) == 1 and not lit:
        _open_to_largest_face(storey, rotations, *outer[0])
    return Embedding(rotations, outer)


def _open_to_largest_face(storey: StoreyNeeds, rotations: dict[int, list[int]], entrance: int, room: int) -> None:
    """Move the only entrance around its room to where the most rooms face the outside, and the fewest wrap others."""

    def rooms_outside(rotation: list[int]) -> int:
        rotations[room] = rotation
        met = set()
        contact, here = entrance, room
        while here != OUTSIDE:
            met.add(here)
            contact = rotations[here][rotations[here].index(contact) - 1]
            here = storey.contacts[contact].other(here)
        return len(met)

    inner = [contact for contact in rotations[room] if contact != entrance]
    ways = [[*inner[:place], entrance, *inner[place:]] for place in range(len(inner) + 1)]
    rotations[room] = max(ways, key=rooms_outside)


def first_region(storey: StoreyNeeds, embedding: Embedding, box: Box, rng: Random) -> Region:
    """The whole storey, with the contacts to the outside spread around it."""
    width, depth = box[2] - box[0], box[3] - box[1]
    side_ends = list(accumulate(0 if side in storey.closed else (depth, width)[side % 2] for side in SIDES))
    perimeter = side_ends[-1]
    frontages = [storey.rooms[room].frontage for _, room in embedding.outer]
    spare = max(perimeter - sum(frontages), 0) / len(frontages)
    lengths = [frontage + spare * rng.uniform(0, 2) for frontage in frontages]
    scale, start = perimeter / sum(lengths), rng.uniform(0, perimeter)
    middles = [scale * (end - own / 2) for end, own in zip(accumulate(lengths), lengths, strict=True)]
    if storey.front:
        room, side = storey.front
        door = next(middle for middle, (_, own) in zip(middles, embedding.outer, strict=True) if own == room)
        start = rng.uniform([0, *side_ends][side], side_ends[side]) - door
    places = [(start + middle) % perimeter for middle in middles]
    terminals: list[list[Terminal]] = [[] for _ in SIDES]
    for place, terminal in sorted(zip(places, embedding.outer, strict=True)):
        terminals[bisect_left(side_ends, place)].append(terminal)
    return Region(box, _filling(storey.rooms, width * depth), frozenset(), embedding.rotations, terminals, list(SIDES))


def _filling(rooms: list[RoomNeeds], area: float) -> dict[int, float]:
    """Areas that add up to a given one. The rooms whose size is free make up the difference, if they can."""
    total = sum(needs.area for needs in rooms)
    free = {room for room, needs in enumerate(rooms) if not (needs.is_set or needs.is_stairwell)}
    free_area = sum(rooms[room].area for room in free)
    if not free or total - area > free_area / 2:
        return {room: needs.area * area / total for room, needs in enumerate(rooms)}
    growth = 1 + (area - total) / free_area
    return {room: needs.area * (growth if room in free else 1) for room, needs in enumerate(rooms)}
