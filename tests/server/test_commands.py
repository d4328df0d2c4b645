import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh

from model_server.files import replacing
from model_server.service.local_server import COMMAND


def test_a_bad_diagram_does_not_stop_a_good_one_which_builds(command, flat, tmp_path):
    (tmp_path / "my flat.json").write_text(json.dumps(flat))
    (tmp_path / "bad.json").write_text(json.dumps(flat | {"doors": flat["doors"][:-1]}))
    run = command("generate", "bad.json", "gone.json", "my flat.json", "--count", "2")
    assert run.returncode == 2
    assert [line.split(":")[0] for line in run.stderr.splitlines()] == ["bad.json", "gone.json"]
    assert "'kitchen' cannot be reached" in run.stderr
    assert {path.name for path in (tmp_path / "out").glob("my*")} == {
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
    assert (run.returncode, run.stderr.count("overwrit")) == (2, 2)
    assert json.loads((tmp_path / "a-1.json").read_text()) == flat


def test_refusals_do_not_import_torch(tmp_path):
    words = [sys.executable, "-X", "importtime", "-m", "model_server", "generate", "gone.json"]
    imports = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "pydantic" in imports
    assert "torch" not in imports


def test_untrained_weights_measure_badly(command, flat, tmp_path):
    assert command("train", "--config", "tiny", "--plans", "2", "--steps", "0").returncode == 0
    (tmp_path / "set.jsonl").write_text(json.dumps(flat), encoding="utf-16")
    report = json.loads(command("evaluate", "set.jsonl", "--raw", "--weights", "runs/model/weights.safetensors").stdout)
    assert report["by_room_count"]["8"]["raw_compatibility"] > 5


def test_bulk_writes_every_number_and_no_plan_twice(command, tmp_path):
    rooms = [{"id": kind, "type": kind} for kind in ("living_room", "kitchen", "bedroom")]
    doors = [["living_room", "kitchen"], ["living_room", "bedroom"]]
    (tmp_path / "hut.json").write_text(json.dumps({"rooms": rooms, "doors": doors}))
    paths = command("generate", "hut.json", "--count", "70", "--raw").stdout.split()
    assert [Path(path).name for path in paths] == [f"hut-{number}.json" for number in range(1, 71)]
    assert len({(tmp_path / path).read_text() for path in paths}) == 70


def test_the_doctor_names_damaged_weights_and_the_cure(command, tmp_path):
    assert command("doctor").returncode == 0
    (tmp_path / "weights").write_bytes(b"nonsense")
    run = command("doctor", "--json", "--weights", "weights")
    (wrong,) = [finding for finding in json.loads(run.stdout) if not finding["ok"]]
    assert (run.returncode, wrong["name"], "damaged" in wrong["detail"], "Choose" in wrong["cure"]) == (
        1,
        "Weights",
        True,
        True,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_input_past_the_limits_is_refused_under_a_memory_cap(tmp_path):
    room = {"id": "a", "type": "room"}
    files = {
        "nested too deeply": "[" * 500_000,
        "at most 3300": json.dumps({"rooms": [room] * 20_000}),
        "at most 64": json.dumps({"rooms": [room | {"polygon": [[0, 0]] * 100_000}]}),
        "over the limit of 1 MiB": "",
    }
    for number, text in enumerate(files.values()):
        (tmp_path / str(number)).write_text(text)
    os.truncate(tmp_path / "3", 2**33)
    words = ["prlimit", f"--data={2**29}", *COMMAND, "generate", *"0123"]
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert run.returncode == 2
    assert all(cause in line for cause, line in zip(files, run.stderr.splitlines(), strict=True))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "plan.json"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as scratch:
        scratch.write_text("ha")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
