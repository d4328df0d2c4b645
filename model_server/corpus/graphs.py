"""Which graphs a model has trained on. Weights carry this record, so it can be had without the corpus."""

import base64
import zlib
from collections.abc import Iterable

import numpy as np

from model_server.floorplan.layout import OUTSIDE, Conditioning

ROUNDS = 3  # a room's label ends up describing everything within this many doors
STORED_AS = "<u4"


def graph_hash(conditioning: Conditioning) -> int:
    """A Weisfeiler-Lehman hash of the rooms' types and of which rooms are joined.

    Isomorphic graphs always share it, whatever their entrances and kinds of door. Others seldom do.
    """
    neighbours: list[list[int]] = [[] for _ in conditioning.types]
    for link in conditioning.links:
        if link.b != OUTSIDE:
            neighbours[link.a].append(link.b)
            neighbours[link.b].append(link.a)
    labels = [_hash(name) for name in conditioning.types]
    for _ in range(ROUNDS):
        labels = [
            _hash((labels[room], sorted(labels[other] for other in near))) for room, near in enumerate(neighbours)
        ]
    return _hash(sorted(labels))


def record_graphs(conditionings: Iterable[Conditioning], earlier: str = "") -> str:
    """Their hashes as text, together with those of an earlier record."""
    hashes = recorded_graphs(earlier) | set(map(graph_hash, conditionings))
    return base64.b64encode(np.array(sorted(hashes), STORED_AS).tobytes()).decode()


def recorded_graphs(record: str) -> set[int]:
    """The hashes in what `record_graphs` wrote."""
    return set(np.frombuffer(base64.b64decode(record), STORED_AS).tolist())


def _hash(value: object) -> int:
    """Unlike Python's own, it is the same in every process."""
    return zlib.crc32(repr(value).encode())
