"""How new diagrams and plans are to a model, given what it trained on."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from model_server.corpus.graphs import graph_hash, recorded_graphs
from model_server.corpus.shards import read_shard, stored_shards
from model_server.floorplan.geometry import polygons
from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.likeness import Picture, likeness

RoomList = tuple[str, ...]  # a plan's room types, sorted


def trained_graphs(training: dict[str, Any], corpus: Path) -> set[int] | None:
    """The hashes that the weights record, or else those of the corpus. None if there is neither."""
    if "graphs" in training:
        return recorded_graphs(training["graphs"])
    return {graph_hash(conditioning) for conditioning, _ in _corpus_plans(corpus)} or None


def nearest_in_corpus(plans: list[tuple[list[str], Picture]], corpus: Path) -> dict[str, float] | None:
    """Compare each plan, given as its room types and its picture, with the training plans that have the same rooms.

    The same figure for a training plan against the others shows what chance alone gives. None if no plan has two such.
    """
    generated: dict[RoomList, list[Picture]] = defaultdict(list)
    for types, picture in plans:
        generated[tuple(sorted(types))].append(picture)
    trained: dict[RoomList, list[Picture]] = defaultdict(list)
    for conditioning, layout in _corpus_plans(corpus):
        if (rooms := tuple(sorted(conditioning.types))) in generated:
            trained[rooms].append(Picture.of(polygons(layout.rooms), conditioning.types))

    ours, by_chance = [], []
    for rooms, known in trained.items():
        if len(known) < 2:
            continue
        for picture, peer in zip(generated[rooms], known, strict=False):
            ours.append(max(likeness(picture, other) for other in known))
            by_chance.append(max(likeness(peer, other) for other in known if other is not peer))
    if not ours:
        return None
    return {
        "plans_compared": len(ours),
        "mean_likeness": round(mean(ours), 3),
        "between_training_plans": round(mean(by_chance), 3),
        "highest_likeness": round(max(ours), 3),
    }


def _corpus_plans(corpus: Path) -> Iterator[tuple[Conditioning, Layout]]:
    for shard in stored_shards(corpus):
        for conditioning, layout, _ in read_shard(shard):
            yield conditioning, layout
