"""Diagrams of the corpus's kinds whose graphs a model has not trained on. Half of them get inner loops."""

from collections.abc import Callable, Iterator, Set
from itertools import chain, combinations, islice, zip_longest
from random import Random

import networkx as nx

from model_server.corpus import programmes
from model_server.corpus.diagrams import diagram_of
from model_server.corpus.graphs import graph_hash
from model_server.corpus.programmes import Programme
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.floorplan.reading import Refusal

FAMILIES = (programmes.open_flat, programmes.hall_flat, programmes.house, programmes.level)
MOST_ATTEMPTS = 2000  # for each family, since one may have no new graph with the room count that is asked for
MOST_LOOPS = 3
LOOP_ROOMS = range(3, 6)  # how many rooms a new loop passes through
DEAD_ENDS = {"bathroom", "storage", "garage"}  # in a home, no loop leads through these


def unseen_diagrams(trained_on: Set[int], count: int, rooms: int | None = None) -> list[Diagram]:
    """Up to `count` diagrams, taking the families by turns. No two are alike, and none has a hash in `trained_on`."""
    taken = set(trained_on)
    series = [_series(family, looped, rooms, taken) for looped in (False, True) for family in FAMILIES]
    by_turns = chain.from_iterable(zip_longest(*series))
    return list(islice(filter(None, by_turns), count))


def inner_loops(conditioning: Conditioning) -> int:
    """How many independent rounds can be walked without going outside."""
    return len(nx.cycle_basis(_indoor_graph(conditioning)))


def _series(
    family: Callable[[Random], Programme], looped: bool, rooms: int | None, taken: set[int]
) -> Iterator[Diagram]:
    kind = family.__name__.replace("_", " ") + (" with loops" if looped else "")
    for number in range(1, MOST_ATTEMPTS + 1):
        programme = family(Random(f"{kind} {number}"))
        conditioning = programme.conditioning
        if rooms not in (None, len(conditioning.types)):
            continue
        if looped:
            for _ in range(programme.rng.randint(1, MOST_LOOPS)):
                _close_a_loop(programme)
            if not inner_loops(conditioning):
                continue
        if (graph := graph_hash(conditioning)) in taken:
            continue
        try:
            diagram = checked(diagram_of(conditioning, f"{kind} {number}"))
        except Refusal:  # its doors would have to cross
            continue
        taken.add(graph)
        yield diagram


def _close_a_loop(programme: Programme) -> None:
    """Join two rooms that are a few doors apart, if there are any."""
    types = programme.conditioning.types
    doors_apart = dict(nx.all_pairs_shortest_path_length(_indoor_graph(programme.conditioning)))
    passable = [room for room, name in enumerate(types) if programme.any_pair or name not in DEAD_ENDS]
    pairs = [(a, b) for a, b in combinations(passable, 2) if doors_apart[a][b] + 1 in LOOP_ROOMS]
    if pairs:
        programme.join(*programme.rng.choice(pairs))


def _indoor_graph(conditioning: Conditioning) -> nx.Graph:
    graph = nx.empty_graph(len(conditioning.types))
    graph.add_edges_from((link.a, link.b) for link in conditioning.links if link.b != OUTSIDE)
    return graph
