import json

import numpy as np
import pytest
import torch

from model_server.evaluation.distances import frechet, kernel
from model_server.evaluation.report import Evaluation, evaluate
from model_server.floorplan.svg import CONNECTIONS


def test_distances_have_their_known_values():
    a, b = np.random.default_rng(0).normal(size=(2, 3000, 4))
    assert frechet(a, a) == pytest.approx(0, abs=1e-9)
    assert frechet(a, 3 * b + 2) == pytest.approx(4 * 2**2 + 4 * (3 - 1) ** 2, rel=0.05)
    assert abs(kernel(a, b)) < 0.01 < 1 < kernel(a, b + 1)


def test_a_report_against_real_plans(generator, plans_for, flat, tmp_path):
    from transformers import Dinov2Config, Dinov2Model

    torch.manual_seed(0)
    Dinov2Model(Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2)).save_pretrained(
        tmp_path / "eye"
    )
    (real := tmp_path / "real").mkdir()
    for number, plan in enumerate(plans_for(flat, count=6)):
        (real / f"{number}.json").write_text(json.dumps(plan.as_json()))
    asked = Evaluation([], tmp_path, tmp_path, 1, 0, 8, real, str(tmp_path / "eye"), raw_only=False, sampler_steps=None)
    report = evaluate(generator, asked)
    assert list(report["by_room_count"]) == [8]
    assert [report["all"][name] for name in ("valid", "repaired_compatibility", "fallback")] == [1, 0, 0]
    assert report["all"]["raw_compatibility"] < 1
    assert all(0 < report["against_real"][kind]["frechet"] < 100 for kind in ("real", "raw", "plans"))
    assert CONNECTIONS["made"] in (tmp_path / "raw.svg").read_text(encoding="utf-8")
