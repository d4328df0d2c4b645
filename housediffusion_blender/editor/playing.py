"""Playing a house or a street in Godot."""

from pathlib import Path

import bpy

from ..client.godot import find_godot, play
from ..client.steps import Steps
from ..export.godot.project import PROJECT_FILE, Level
from ..house.naming import safe_name
from .connection import preferences

_chosen: dict[str, Path] = {}  # by the .blend's path. Never stored: a project runs code, so no .blend may name one


def project_path() -> Path:
    """The project that was last chosen for this file, or else one in Blender's folder for the user's data."""
    name = safe_name(Path(bpy.data.filepath).stem or "untitled")
    usual = Path(bpy.utils.user_resource("DATAFILES"), "housediffusion", "godot", name, PROJECT_FILE)
    return _chosen.get(bpy.data.filepath, usual)


def choose_project(path: Path) -> None:
    """A folder, or the `project.godot` in it."""
    _chosen[bpy.data.filepath] = (path.parent if path.suffix.lower() == ".godot" else path) / PROJECT_FILE


def start(level: Level) -> Steps[str]:
    """Imports a level and starts it, if Godot is found. Returns a notice for the user."""
    godot = find_godot(getattr(preferences(), "godot", ""))
    remark = yield from play(godot, level.project, level.scene)
    playing = f"Playing the project in {level.project}." if godot else ""
    return " ".join(filter(None, [playing, remark, *level.notes]))
