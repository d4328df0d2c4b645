import json
import subprocess
from pathlib import Path

import pytest

from model_server.generate import Generator
from model_server.local_server import COMMAND
from model_server.resources import WEIGHTS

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


@pytest.fixture
def command(tmp_path):
    """Runs the command line in an empty folder."""
    return lambda *words: subprocess.run([*COMMAND, *words], cwd=tmp_path, capture_output=True, encoding="utf-8")
