"""Finding the user's Godot, and starting a project in it. Only the user's own set-up names the program."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from .child import Child
from .program import is_program
from .steps import Failure, Steps

OLDEST = (4, 4)  # the first that keeps a glTF's extras

_NAMES = ("godot", "godot4", "godot.exe", "godot4.exe")
_IN_AN_APP = "Contents/MacOS/Godot"
_NO_PATH = "housediffusion_no_path "  # starts the line in which import.gd lists rooms
_VERSION_SECONDS = 20.0


def find_godot(preferred: str = "") -> Path | None:
    """The one named, else $GODOT, else the one on PATH, else one in a usual place."""
    if named := preferred or os.environ.get("GODOT", ""):
        path = Path(named).expanduser()
        for program in (path, path / _IN_AN_APP, *_on_path(named)):
            if is_program(program):
                return program
        raise Failure(f"There is no Godot at {named}. Give the full path of its program.")
    return next(filter(is_program, (*_on_path(*_NAMES), *_usual_places())), None)


def play(godot: Path | None, project: Path, scene: str) -> Steps[str]:
    """Imports a project and starts a scene of it, which runs on by itself. Returns what the user should know."""
    if not godot:
        return (
            f"Godot was not found, so open the project in {project} yourself. To have it started, put Godot on PATH, "
            "or name it in the add-on's preferences or in the variable GODOT."
        )
    version = yield from _output_of([str(godot), "--version"], _VERSION_SECONDS)
    found = re.search(r"^(\d+)\.(\d+)", version, re.MULTILINE)
    if not found or tuple(map(int, found.groups())) < OLDEST:
        raise Failure(f"{godot} is not Godot {OLDEST[0]}.{OLDEST[1]} or later. The project is in {project}.")
    command = [str(godot), "--path", str(project.absolute())]
    log = yield from _output_of([*command, "--headless", "--import"], float("inf"))
    quiet = subprocess.DEVNULL
    subprocess.Popen([*command, scene], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    lists = (line.removeprefix(_NO_PATH) for line in log.split("\n") if line.startswith(_NO_PATH))
    lost = ", ".join(f"'{room}'" for rooms in lists for room in json.loads(rooms))
    return f"The navigation mesh does not reach {lost}." if lost else ""


def _output_of(command: list[str], seconds: float) -> Steps[str]:
    child = Child(command)
    try:
        output = yield from child.output(seconds)
        if not child.succeeded:
            raise Failure(f"Godot failed: {'it did not answer.' if child.alive else child.last_words()}")
        return output
    finally:
        child.stop()


def _on_path(*names: str) -> Iterator[Path]:
    return (Path(folder, name) for folder in os.get_exec_path() for name in names)


def _usual_places() -> Iterator[Path]:
    home, steam = Path.home(), "Steam/steamapps/common/Godot Engine"
    if sys.platform == "win32":
        folders = [Path(os.environ[name]) for name in ("ProgramFiles", "ProgramFiles(x86)") if name in os.environ]
        patterns = ["Godot*/Godot*.exe", f"{steam}/godot*.exe"]
    elif sys.platform == "darwin":
        folders = [Path("/Applications"), home / "Applications", home / "Library/Application Support"]
        patterns = [f"Godot*.app/{_IN_AN_APP}", f"{steam}/Godot.app/{_IN_AN_APP}"]
    else:
        folders = [Path("/var/lib"), home / ".local/share"]
        patterns = ["flatpak/exports/bin/org.godotengine.Godot", f"{steam}/godot*"]
    return (path for folder in folders for pattern in patterns for path in sorted(folder.glob(pattern), reverse=True))
