import pytest

from model_server.cli.benchmark import cases, run
from model_server.cli.benchmark.clock import summary
from model_server.errors import Failure
from model_server.resources import WEIGHTS


def test_a_summary_gives_only_the_percentiles_that_it_has_cases_for():
    assert summary([0.1, 0.3], paper=10) == {"cases": 2, "slowest_ms": 300}
    assert summary([0.1] * 6, paper=10) == {"cases": 6, "median_ms": 100, "slowest_ms": 100, "times_faster": 100}
    assert summary([0.1] * 60)["p95_ms"] == 100


def test_every_feature_has_enough_diagrams_for_a_median(generator):
    features = cases.diagrams_by_feature(cases.flat_plans(generator, 6))
    assert {len(diagrams) for diagrams in features.values()} == {6}


def test_each_time_stands_beside_the_plans_that_it_bought(monkeypatch):
    monkeypatch.setattr(run, "paper_seconds", lambda: 100)
    monkeypatch.setattr(cases, "diagrams_by_feature", lambda flats: {"flats": [flats[0].bare_diagram()]})
    monkeypatch.setattr(run, "find_spec", lambda module: None)
    report = run.run_benchmark([], 1, WEIGHTS, "cpu")
    for figures in (report["http"]["flats"], report["commands"]["flats"]):
        assert [figures[name] for name in ("plans_asked", "plans_found", "plans_by_model")] == [4, 4, 4]
    assert report["commands"]["bulk_10"]["plans_found"] == 10
    assert "'.[train]'" in report["training"]["skipped"]
    with pytest.raises(Failure, match=r"pip install '\.\[train\]'"):
        run.run_benchmark(["training"], 1, WEIGHTS, "cpu")


def test_the_training_part_times_a_corpus_plan_and_a_step(monkeypatch):
    monkeypatch.setattr(run, "paper_seconds", lambda: 100)
    training = run.run_benchmark(["training"], 1, WEIGHTS, "cpu")["training"]
    assert (training["corpus_plan"]["cases"], training["step"]["cases"]) == (10, 1)
