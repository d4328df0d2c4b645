import json
from dataclasses import replace
from itertools import islice
from random import Random

import networkx as nx
import numpy as np
import pytest
import torch

from model_server.corpus import programmes
from model_server.corpus.diagrams import random_diagrams
from model_server.corpus.examples import Example
from model_server.corpus.graphs import graph_hash, record_graphs, recorded_graphs
from model_server.corpus.shards import shard_paths, write_shard
from model_server.errors import BadInput
from model_server.evaluation.distances import frechet, kernel
from model_server.evaluation.novelty import trained_graphs
from model_server.evaluation.percentiles import percentile
from model_server.evaluation.report import Evaluation, evaluate
from model_server.evaluation.unseen import FAMILIES, inner_loops, unseen_diagrams
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout, Link
from model_server.floorplan.storey_drawing import CONNECTIONS


def evaluation(folder, **changes):
    usual = {"diagrams": [], "out": folder, "corpus": folder, "count": 1, "seed": 0, "rooms": None, "real": None}
    return Evaluation(**usual | {"features": "", "raw_only": False, "sampler_steps": None} | changes)


def typed_graph(conditioning):
    graph = nx.Graph((link.a, link.b) for link in conditioning.links if link.b != OUTSIDE)
    graph.add_nodes_from((room, {"type": name}) for room, name in enumerate(conditioning.types))
    return graph


def renumbered(conditioning, rng):
    order = rng.sample(range(len(conditioning.types)), len(conditioning.types))
    number = {old: new for new, old in enumerate(order)} | {OUTSIDE: OUTSIDE}
    links = [Link(number[link.a], number[link.b], link.kind) for link in reversed(conditioning.links)]
    return Conditioning([conditioning.types[old] for old in order], links)


def test_a_graphs_hash_follows_its_types_and_doors_but_not_their_order():
    for diagram in islice(random_diagrams(programmes.house), 20):
        conditioning = diagram.conditioning()
        known = graph_hash(conditioning)
        assert graph_hash(renumbered(conditioning, Random(0))) == known
        assert graph_hash(replace(conditioning, types=["garage", *conditioning.types[1:]])) != known
        assert graph_hash(replace(conditioning, links=conditioning.links[:-1])) != known


def test_a_stored_record_keeps_its_meaning_and_grows():
    pair = Conditioning(["kitchen", "bedroom"], [Link(1, 0)])
    assert record_graphs([pair]) == "y4k+ig=="
    alone = Conditioning(["room"], [])
    assert recorded_graphs(record_graphs([alone], "y4k+ig==")) == {graph_hash(pair), graph_hash(alone)}


def test_unseen_diagrams_are_like_no_trained_graph_and_half_have_loops():
    trained = [diagram.conditioning() for diagram in unseen_diagrams(set(), 24)]
    trained += [family(Random(seed)).conditioning for family in FAMILIES for seed in range(300)]
    record = record_graphs(renumbered(conditioning, Random(0)) for conditioning in trained)
    unseen = [diagram.conditioning() for diagram in unseen_diagrams(recorded_graphs(record), 24)]
    assert len(unseen) == 24
    assert sum(inner_loops(conditioning) > 0 for conditioning in unseen) >= 12
    for number, conditioning in enumerate(unseen):
        for other in trained + unseen[:number]:
            if sorted(other.types) == sorted(conditioning.types):
                assert not nx.vf2pp_is_isomorphic(typed_graph(other), typed_graph(conditioning), node_label="type")


def test_trained_graphs_come_from_the_weights_or_else_the_corpus(tmp_path):
    assert trained_graphs({}, tmp_path) is None
    square = np.array([[0, 0], [4, 0], [4, 4], [0, 4]])
    kitchen = Conditioning(["kitchen"], [Link(0, OUTSIDE)])
    (shard,) = shard_paths(tmp_path, 1)
    write_shard(shard, [Example(kitchen, Layout([square], square[None, :2]), square)])
    assert trained_graphs({}, tmp_path) == {graph_hash(kitchen)}
    alone = Conditioning(["room"], [])
    assert trained_graphs({"graphs": record_graphs([alone])}, tmp_path) == {graph_hash(alone)}


@pytest.mark.parametrize(("rank", "enough"), [(50, 6), (95, 60)])
def test_a_percentile_needs_enough_cases(rank, enough):
    assert percentile(range(enough - 1), rank) is None
    assert percentile(range(enough), rank) == pytest.approx((enough - 1) * rank / 100)


def test_a_report_counts_its_cases_and_replaces_only_an_earlier_one(generator, flat, tmp_path, monkeypatch):
    (diagram := tmp_path / "flat.json").write_text(json.dumps(flat))
    asked = evaluation(tmp_path, diagrams=[diagram])
    monkeypatch.setitem(generator.model.training, "graphs", record_graphs([]))
    report = evaluate(generator, asked)
    assert (report["diagrams"], report["unseen"]) == (1, 1)
    assert report["median_sizes"]["outline"] == {"count": 1}

    monkeypatch.setitem(
        generator.model.training, "graphs", record_graphs([Diagram.model_validate(flat).conditioning()])
    )
    assert evaluate(generator, replace(asked, raw_only=True))["unseen"] == 0
    assert [path.name for path in tmp_path.glob("*.svg*")] == ["raw.svg"]

    (tmp_path / "report.json").write_text("the user's")
    with pytest.raises(BadInput, match="would be overwritten"):
        evaluate(generator, asked)
    assert (tmp_path / "report.json").read_text() == "the user's"


def test_distances_have_their_known_values():
    a, b = np.random.default_rng(0).normal(size=(2, 3000, 4))
    assert frechet(a, a) == pytest.approx(0, abs=1e-9)
    assert frechet(a, 3 * b + 2) == pytest.approx(4 * 2**2 + 4 * (3 - 1) ** 2, rel=0.05)
    assert abs(kernel(a, b)) < 0.01 < 1 < kernel(a, b + 1)


def test_a_report_against_real_plans(generator, plans_for, flat, tmp_path):
    from transformers import Dinov2Config, Dinov2Model

    torch.manual_seed(0)
    Dinov2Model(Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2)).save_pretrained(
        tmp_path / "extractor"
    )
    (real := tmp_path / "real").mkdir()
    for number, plan in enumerate(plans_for(flat, count=6)):
        (real / f"{number}.json").write_text(json.dumps(plan.as_json()))
    report = evaluate(generator, evaluation(tmp_path, rooms=8, real=real, features=str(tmp_path / "extractor")))
    assert list(report["by_room_count"]) == [8]
    assert [report["all"][name] for name in ("valid", "repaired_compatibility", "fallback")] == [1, 0, 0]
    assert report["all"]["raw_compatibility"] < 1
    assert all(0 < report["against_real"][kind]["frechet"] < 100 for kind in ("real", "raw", "plans"))
    assert CONNECTIONS["made"] in (tmp_path / "raw.svg").read_text(encoding="utf-8")
