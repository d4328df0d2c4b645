"""`run.py` with whatever `.venv` a checkout already has."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def script(tmp_path):
    """The names of a copy of `run.py`, in a folder of its own."""
    return runpy.run_path(shutil.copy(Path(__file__).parents[2] / "run.py", tmp_path))


def test_an_environment_that_python_made_with_links_is_kept(script):
    borrowing_pip = ["--without-pip", "--system-site-packages"]  # which saves seconds
    subprocess.run([sys.executable, "-m", "venv", *borrowing_pip, script["ENVIRONMENT"]], check=True)
    (own := script["ENVIRONMENT"] / "notes.txt").write_text("the user's")
    script["prepare_environment"]()
    assert script["python_can"]("import pip")
    assert own.read_text() == "the user's"


def test_an_environment_without_a_python_is_named_and_left_alone(script):
    script["ENVIRONMENT"].mkdir()
    (own := script["ENVIRONMENT"] / "notes.txt").write_text("the user's")
    with pytest.raises(SystemExit, match="Delete that folder"):
        script["prepare_environment"]()
    assert list(script["ENVIRONMENT"].iterdir()) == [own]
