"""Finding the `housediffusion` program. Only the user's own set-up names it, never a .blend."""

import os
import sys
from pathlib import Path

from .steps import Failure

PROGRAM = "housediffusion.exe" if sys.platform == "win32" else "housediffusion"
# `housediffusion install` writes its own path here.
INSTALLED_BY = Path(__file__).with_name("installed_by.txt")


def find_program(preferred: str = "", own: Path | None = None) -> str:
    """The one chosen in the preferences, else the add-on's own, else the one that installed the add-on, else PATH's."""
    if preferred:
        if is_program(chosen := Path(preferred).expanduser()):
            return str(chosen)
        raise Failure(f"{preferred} is not a program. Choose {PROGRAM} by its full path in the add-on's preferences.")
    installer = Path(INSTALLED_BY.read_text(encoding="utf-8")) if INSTALLED_BY.is_file() else None
    folders = [
        *map(Path, os.get_exec_path()),
        Path(sys.executable).parent,  # where Blender is the `bpy` module in the server's environment
        Path.home() / ".local/bin",  # pipx's and uv's, which is not on the PATH of a program started from the desktop
    ]
    for path in (own, installer, *(folder / PROGRAM for folder in folders)):
        if path and is_program(path):
            return str(path)
    raise Failure(
        "The model server is not set up yet. Press Set Up Server in the add-on's preferences, "
        'or run "housediffusion install" in a terminal.'
    )


def is_program(path: Path) -> bool:
    """A relative path would search the folder that a .blend was opened from."""
    return path.is_absolute() and os.access(path, os.X_OK) and path.is_file()
