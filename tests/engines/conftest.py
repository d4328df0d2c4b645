import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.house import sample_plans

TEMPLATES = Path(__file__).parents[2] / "housediffusion_blender/catalog/templates"


def housediffusion(*words):
    done = subprocess.run([sys.executable, "-m", "model_server", *words], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="session")
def plan_file(tmp_path_factory):
    """By name: a plan that is written out in `sample_plans`, or else the first that is generated for a template."""
    folder = tmp_path_factory.mktemp("plans")

    @cache
    def write(name):
        path = folder / f"{name}-1.json"
        if hasattr(sample_plans, name):
            path.write_text(json.dumps(getattr(sample_plans, name)()), encoding="utf-8")
        else:
            housediffusion("generate", TEMPLATES / f"{name}.json", "--count", "1", "--out", folder)
        return path

    return write


@pytest.fixture(scope="session")
def house_file(tmp_path_factory, plan_file):
    """The .glb that `housediffusion build` writes for a plan's name, a preset, a look and further options."""

    @cache
    def build(name, preset, look, *options):
        path = tmp_path_factory.mktemp("house") / f"{name}.glb"
        housediffusion("build", plan_file(name), "--out", path, "--preset", preset, "--look", look, *options)
        return path

    return build


@pytest.fixture(scope="session")
def room_ids(plan_file):
    return lambda name: sorted(room["id"] for room in json.loads(plan_file(name).read_bytes())["rooms"])
