"""The outside programs that judge an export: Godot 4, Recast and the Khronos glTF validator.

HOUSEDIFFUSION_TEST_GODOT names Godot's program. HOUSEDIFFUSION_TEST_NODE names a folder in which npm has installed
this folder's package.json. A test is skipped if its variable is unset, and fails if it names nothing.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

GODOT = os.environ.get("HOUSEDIFFUSION_TEST_GODOT")
NODE_FOLDER = os.environ.get("HOUSEDIFFUSION_TEST_NODE")
SCRIPTS = Path(__file__).parent
MOST_SECONDS = 300

needs_godot = pytest.mark.skipif(not GODOT, reason="needs Godot 4: set HOUSEDIFFUSION_TEST_GODOT")
needs_node = pytest.mark.skipif(not NODE_FOLDER, reason="needs the npm packages: set HOUSEDIFFUSION_TEST_NODE")


class Visit(NamedTuple):
    rooms: list[str]  # the id of every room marker
    no_path: list[str]  # those that the navigation mesh does not join to the player's start
    stuck: list[str]  # those with a path that a player's body could not follow
    static_bodies: int


def visit_in_godot(house: Path, walk: bool = False) -> Visit:
    """Import a .glb into a new project, bake the default navigation mesh, and look for a path to every room."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "project.godot").touch()
        shutil.copy(house, project / "house.glb")
        shutil.copy(SCRIPTS / "visit_rooms.gd", project)
        _godot(project, "--import")
        _godot(project, "--fixed-fps", "60", "--script", "visit_rooms.gd", "--", "walk" if walk else "look")
        return Visit(**json.loads((project / "report.json").read_bytes()))


class Game(NamedTuple):
    events: list[list[str]]  # entered, took, opened or refused, and then the room, the key or the door's two sides
    stuck: list[str]
    texts: list[str]  # on the screen at the end
    lamps: int

    def of(self, kind: str) -> list[list[str]]:
        return [event[1:] for event in self.events if event[0] == kind]


def play_in_godot(project: Path) -> Game:
    """Import a project, and have a script play its main scene. Godot must have no error and no warning."""
    shutil.copy(SCRIPTS / "play_level.gd", project)
    for words in (["--import"], ["--fixed-fps", "60", "--script", "play_level.gd"]):
        assert "WARNING" not in (said := _godot(project, *words)), said
    return Game(**json.loads((project / "report.json").read_bytes()))


def _godot(project: Path, *words: str) -> str:
    # Godot's settings and caches stay out of the user's own.
    environment = os.environ | {f"XDG_{kind}_HOME": str(project / ".home") for kind in ("CONFIG", "DATA", "CACHE")}
    command = [GODOT, "--headless", "--path", project, *words]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=MOST_SECONDS)
    assert done.returncode == 0, done.stderr
    assert "ERROR" not in done.stderr, done.stderr
    return done.stderr


def run_node(script: str, *words: str | Path):
    """The JSON that a script of this folder prints. It is piped in, so that it finds the packages of NODE_FOLDER."""
    done = subprocess.run(
        ["node", "--input-type=module", "-", *words],
        cwd=NODE_FOLDER,
        input=(SCRIPTS / script).read_text(encoding="utf-8"),
        capture_output=True,
        encoding="utf-8",
        timeout=MOST_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
