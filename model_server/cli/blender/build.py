"""`housediffusion build`: the add-on's own builder, in a Blender process without a window."""

import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from housediffusion_blender.catalog.definitions import CatalogError
from housediffusion_blender.catalog.styles import choose_style
from model_server.cli.blender.locate import find_blender
from model_server.console import messages
from model_server.errors import BadInput, Failure
from model_server.outputs import write_named
from model_server.resources import ADDON

_SCRIPT = ADDON / "headless.py"


def style_settings(name_or_file: str | None) -> dict[str, Any]:
    """The settings that `--style` stands for."""
    try:
        return {} if name_or_file is None else choose_style(name_or_file)
    except CatalogError as error:
        raise BadInput(str(error)) from error


def build_house(
    plan_path: Path,
    out: Path,
    preset: str = "real",
    options: dict[str, bool | None] | None = None,
    play: bool = False,
    **choices: str | float | None,
) -> None:
    """Writes a plan as a house, in the format that `out` ends in. A setting that is None follows the preset.

    A house with a room that cannot be reached is refused, and nothing is written. `options` are those of
    the add-on's `ExportOptions`. A Godot project is written in place, by the add-on's rules, and `play` starts it.
    """
    settings = {"preset": preset, **choices}
    with tempfile.TemporaryDirectory() as folder:
        request_path, answer_path = Path(folder, "request.json"), Path(folder, "answer.json")
        is_project = out.name.lower() == "project.godot"
        draft = out.absolute() if is_project else Path(folder, "house", out.name)
        request = {
            "plan": str(plan_path.absolute()),
            "out": str(draft),
            "settings": {name: value for name, value in settings.items() if value is not None},
            "options": options or {},
            "play": play,
            "answer": str(answer_path),
        }
        request_path.write_text(json.dumps(request), encoding="utf-8")
        command = [*_blender(), str(_SCRIPT), "--", str(request_path)]
        try:
            run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        except OSError as error:
            raise Failure(f"{command[0]} cannot be started: {error.strerror}.") from error
        # The answer decides, since some versions of Blender crash on leaving after an export.
        if not answer_path.exists():
            last_words = "\n".join((run.stderr.strip() or run.stdout.strip()).splitlines()[-5:])
            raise Failure(f"Blender stopped with status {run.returncode} while building {plan_path}:\n{last_words}")
        answer = json.loads(answer_path.read_text(encoding="utf-8"))
        if "refusal" in answer:
            raise BadInput(f"{plan_path}: {answer['refusal']}")
        if not is_project:
            companions = {path.name: path.read_bytes() for path in draft.parent.iterdir() if path != draft}
            write_named(out, draft.read_bytes(), companions)
    if answer["warning"]:
        messages.print(f"{out}: {answer['warning']}")


def _has_bpy() -> bool:
    spec = importlib.util.find_spec("bpy") if "bpy" not in sys.modules else None
    return "bpy" in sys.modules or bool(spec and spec.origin)  # a folder of type stubs has no origin


def _blender() -> list[str]:
    """The command that runs a script with `bpy`."""
    if _has_bpy():
        return [sys.executable, "-P"]
    return [str(find_blender()), "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
