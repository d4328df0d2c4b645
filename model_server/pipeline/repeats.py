"""Storeys with the same rooms and doors get the same plan, which is drawn once."""

import copy
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import networkx as nx
import numpy as np

from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout
from model_server.repair.ranking import Candidate

Column = dict[int, int]  # rooms with one polygon: the number of its room on each storey, from the bottom up


class Repeat(NamedTuple):
    """How a storey repeats one that is drawn before it."""

    original: int  # that storey
    rooms: list[int]  # for each of its own rooms and doors, the number of the original's
    doors: list[int]


def find_repeats(conditionings: Mapping[int, Conditioning], columns: list[Column]) -> dict[int, Repeat]:
    """The storeys that repeat an earlier one of these, whatever their rooms' ids and order. Entrances may be fewer."""
    graphs = {level: _graph(level, conditioning, columns) for level, conditioning in conditionings.items()}
    repeats: dict[int, Repeat] = {}
    originals: list[int] = []
    for level, conditioning in conditionings.items():
        for original in originals:
            rooms = _matching(graphs[level], graphs[original])
            doors = rooms and _doors(conditioning, conditionings[original], rooms)
            if rooms and doors is not None:
                repeats[level] = Repeat(original, rooms, doors)
                break
        else:
            originals.append(level)
    return repeats


def repeated(original: Candidate, repeat: Repeat, conditioning: Conditioning) -> Candidate:
    """A storey's plan, with the very numbers of the one that it repeats."""
    rooms, doors = repeat.rooms, repeat.doors
    links = original.conditioning.links
    turned = [rooms[link.a] != links[door].a for link, door in zip(conditioning.links, doors, strict=True)]

    def renumbered(segments: np.ndarray) -> np.ndarray:
        return np.where(np.reshape(turned, (-1, 1, 1)), segments[doors, ::-1], segments[doors])

    own = {room: number for number, room in enumerate(rooms)}
    storey = copy.copy(original)
    storey.conditioning = conditioning
    storey.tiling = original.tiling.renumbered(rooms)
    storey.doors = renumbered(original.doors)
    storey.drawings = [Layout([one.rooms[room] for room in rooms], renumbered(one.doors)) for one in original.drawings]
    storey.remarks = [remark._replace(room=own.get(remark.room)) for remark in original.remarks]  # type: ignore[arg-type]
    storey.misses = [miss._replace(room=own.get(miss.room)) for miss in original.misses]  # type: ignore[arg-type]
    storey.patches = 0
    return storey


def _graph(level: int, conditioning: Conditioning, columns: list[Column]) -> nx.Graph:
    """A storey's rooms and inner doors as nodes, each labelled with all that its plan depends on."""
    controls = conditioning.controls
    in_column = {column[level]: number for number, column in enumerate(columns) if level in column}
    graph: nx.Graph = nx.Graph()
    for room, room_type in enumerate(conditioning.room_types()):
        sizes = [table.get(room) for table in (controls.areas, controls.corners, controls.min_widths)]
        places = [np.asarray(table.get(room, ())).tobytes() for table in (controls.locks, controls.pins)]
        traits = room in controls.blind, room in controls.voids, in_column.get(room), level < 0
        graph.add_node(room, label=(room_type.name, *sizes, *places, *traits))
    for number, link in enumerate(conditioning.links):
        if link.b != OUTSIDE:
            graph.add_node(("door", number), label=(link.kind, controls.widths.get(number)))
            graph.add_edges_from((("door", number), room) for room in link.ends)
    return graph


def _matching(graph: nx.Graph, original: nx.Graph) -> list[int] | None:
    """The original's room for each room, if the graphs are alike. Rooms listed in the same order keep their places."""
    rooms = [node for node in graph if isinstance(node, int)]
    if _outline(graph) == _outline(original):
        return rooms
    found = nx.vf2pp_isomorphism(graph, original, node_label="label")
    return [found[room] for room in rooms] if found else None


def _outline(graph: nx.Graph) -> list[Hashable]:
    """Each room's label, and each door's with its rooms, in their order."""
    return [(graph.nodes[node]["label"], () if isinstance(node, int) else frozenset(graph[node])) for node in graph]


def _doors(conditioning: Conditioning, original: Conditioning, rooms: list[int]) -> list[int] | None:
    """The original's door for each door, or None if it lacks an entrance."""
    spare = defaultdict(list)
    for number, link in enumerate(original.links):
        spare[frozenset(link.ends), link.kind, original.controls.widths.get(number)].append(number)
    doors = []
    for number, link in enumerate(conditioning.links):
        ends = frozenset(OUTSIDE if end == OUTSIDE else rooms[end] for end in link.ends)
        if not (same := spare[ends, link.kind, conditioning.controls.widths.get(number)]):
            return None
        doors.append(same.pop(0))
    return doors
