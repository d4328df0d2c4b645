import json
import subprocess
from pathlib import Path

import pytest

from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request
from model_server.resources import WEIGHTS
from model_server.service.local_server import COMMAND
from tests.server.checks import assert_valid

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def flat():
    return json.loads((EXAMPLES / "flat.json").read_bytes())


@pytest.fixture
def dungeon():
    return json.loads((EXAMPLES / "dungeon.json").read_bytes())


@pytest.fixture(scope="session")
def generator():
    return Generator(WEIGHTS, "cpu")


@pytest.fixture(scope="session")
def plans_for(generator):
    """Generates, and holds each finished plan to its promises."""

    def generate(diagram, **request):
        diagram = checked(Diagram.model_validate(diagram))
        asked = Request(diagram=diagram, **request)
        outcome = generator.generate(asked)
        plans = outcome.plans
        assert (len(plans), outcome.message) == (asked.count, None)
        for plan in [] if request.get("raw") else plans:
            assert_valid(plan, diagram)
        return plans

    return generate


@pytest.fixture
def command(tmp_path):
    """Runs the command line in an empty folder."""
    return lambda *words: subprocess.run([*COMMAND, *words], cwd=tmp_path, capture_output=True, encoding="utf-8")
