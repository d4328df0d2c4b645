import json
import subprocess
import sys

import pytest
import trimesh

from model_server.files import replacing


def test_a_bad_diagram_does_not_stop_a_good_one_which_builds(command, flat, tmp_path):
    (tmp_path / "my flat.json").write_text(json.dumps(flat))
    (tmp_path / "bad.json").write_text(json.dumps(flat | {"doors": flat["doors"][:-1]}))
    run = command("generate", "bad.json", "gone.json", "my flat.json", "--count", "2")
    assert run.returncode == 2
    assert [line.split(":")[0] for line in run.stderr.splitlines()] == ["bad.json", "gone.json"]
    assert "'kitchen' cannot be reached" in run.stderr
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        f"my flat-{k}.{end}" for k in (1, 2) for end in ("json", "svg")
    }

    assert command("build", "out/my flat-1.json", "--out", "flat.glb").returncode == 0
    assert trimesh.load(tmp_path / "flat.glb").extents.min() > 2.5
    run = command("build", "my flat.json", "--out", "flat.glb")
    assert (run.returncode, "my flat.json: Room 'hall', 'polygon'" in run.stderr) == (2, True)


def test_plans_never_overwrite_a_diagram_or_each_other(command, flat, tmp_path):
    (tmp_path / "other").mkdir()
    for name in ("a.json", "a-1.json", "other/a-1.json"):
        (tmp_path / name).write_text(json.dumps(flat))
    run = command("generate", "a.json", "a-1.json", "other/a-1.json", "--out", ".", "--count", "1")
    assert (run.returncode, run.stderr.count("would overwrite")) == (2, 2)
    assert json.loads((tmp_path / "a-1.json").read_text()) == flat


def test_refusals_do_not_import_torch(tmp_path):
    words = [sys.executable, "-X", "importtime", "-m", "model_server", "generate", "gone.json"]
    imports = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "pydantic" in imports
    assert "torch" not in imports


def test_trained_weights_can_be_evaluated(command, flat, tmp_path):
    assert command("train", "--size", "tiny", "--plans", "12", "--steps", "2").returncode == 0
    (tmp_path / "set.jsonl").write_text(json.dumps(flat))
    untrained = json.loads(
        command("evaluate", "set.jsonl", "--count", "2", "--weights", "runs/model/weights.safetensors").stdout
    )
    shipped = json.loads(command("evaluate", "set.jsonl").stdout)
    assert shipped["by_room_count"]["8"]["raw_compatibility"] < 1.5 < untrained["all"]["raw_compatibility"]
    assert (shipped["all"]["valid"], shipped["all"]["repaired_compatibility"]) == (1, 0)
    assert "kitchen" in (tmp_path / "out/evaluation/plans.svg").read_text(encoding="utf-8")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "plan.json"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as scratch:
        scratch.write_text("ha")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
