"""Finding the user's Blender on Windows, macOS and Linux."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from model_server.errors import BadInput, Failure

_PROGRAM_IN_FOLDER = ("blender", "blender.exe", "Contents/MacOS/Blender")


def find_blender(given: Path | None = None) -> Path:
    """Blender's program: the one given, else $BLENDER, else the one on PATH, else the newest installed."""
    if named := given or os.environ.get("BLENDER"):
        if program := _program(Path(named).expanduser()):
            return program
        raise BadInput(f"There is no Blender at {named}. Give the path of the program, or of the folder that holds it.")
    for place in [Path("blender"), *sorted(_usual_places(), key=_version, reverse=True)]:
        if program := _program(place) if place.is_absolute() else _on_path(place):
            return program
    raise Failure(
        "Blender was not found. Install Blender 4.2 or later, and put it on PATH "
        "or set the environment variable BLENDER to its path."
    )


def _on_path(name: Path) -> Path | None:
    found = shutil.which(str(name))
    return Path(found).absolute() if found else None


def _program(place: Path) -> Path | None:
    candidates = [place / name for name in _PROGRAM_IN_FOLDER] if place.is_dir() else [place]
    return next(filter(None, map(_on_path, candidates)), None)


def _version(place: Path) -> tuple[int, ...]:
    found = re.search(r"(\d+)\.(\d+)", place.name)
    return tuple(map(int, found.groups())) if found else ()


def _usual_places() -> Iterator[Path]:
    home, steam = Path.home(), "Steam/steamapps/common/Blender"
    if sys.platform == "win32":
        folders = [Path(os.environ[name]) for name in ("ProgramFiles", "ProgramFiles(x86)") if name in os.environ]
        patterns = ["Blender Foundation/Blender*", steam]
    elif sys.platform == "darwin":
        folders = [Path("/Applications"), home / "Applications", home / "Library/Application Support"]
        patterns = ["Blender*.app", f"{steam}/Blender.app"]
    else:
        folders = [Path("/opt"), Path("/snap/bin"), Path("/var/lib"), home, home / ".local/share"]
        patterns = ["blender*", steam, "flatpak/exports/bin/org.blender.Blender"]
    for folder in folders:
        for pattern in patterns:
            yield from folder.glob(pattern)
