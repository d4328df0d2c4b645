"""The script behind `housediffusion build`. It reads a request, writes the house, and answers with any complaint."""

import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

import bpy

_OLDEST_BLENDER = (4, 2, 0)


def _load_package() -> None:
    """This folder as a package, without a change to `sys.path`."""
    spec: Any = importlib.util.spec_from_file_location(
        "housediffusion_blender", Path(__file__).with_name("__init__.py")
    )
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def _build(request: dict[str, Any]) -> dict[str, str]:
    _load_package()
    from housediffusion_blender import scene
    from housediffusion_blender.export.godot.project import is_project, write_house_project
    from housediffusion_blender.export.options import ExportOptions
    from housediffusion_blender.export.writing import export_house
    from housediffusion_blender.house.model.access import access_fault
    from housediffusion_blender.house.model.house import lay_out_house
    from housediffusion_blender.plan.errors import HouseError
    from housediffusion_blender.plan.progression import findings
    from housediffusion_blender.plan.reading import read_plan
    from housediffusion_blender.scene.design import settings_of
    from housediffusion_blender.scene.props import use_asset_library
    from housediffusion_blender.scene.roots import new_root, show_plan
    from housediffusion_blender.scene.settings import configure

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene.register()
    try:
        plan = json.loads(Path(request["plan"]).read_bytes())
    except (OSError, ValueError) as error:
        return {"refusal": f"The plan cannot be read: {error}."}
    try:
        root = new_root(bpy.context, "House")
        if library := request["settings"].pop("props", None):
            use_asset_library(root, Path(library), plan)
        configure(root, **request["settings"])
        if fault := access_fault(lay_out_house(read_plan(plan), settings_of(root))):
            return {"refusal": fault}
        show_plan(root, plan)
        out, options, notes = Path(request["out"]), ExportOptions(**request["options"]), []
        if is_project(out):
            level = write_house_project(bpy.context, root, out, options)
            notes = [*level.notes, _play(level)] if request["play"] else level.notes
        else:
            export_house(bpy.context, root, out, options)
    except HouseError as error:
        return {"refusal": str(error)}
    traps = [finding.message for finding in findings(plan)]
    return {"warning": " ".join(filter(None, [root.housediffusion_house.problem, *traps, *notes]))}


def _play(level: Any) -> str:
    """The project is written whatever becomes of this, so a failure is only a warning."""
    from housediffusion_blender.client.godot import find_godot, play
    from housediffusion_blender.client.steps import Failure, finish

    try:
        return finish(play(find_godot(), level.project, level.scene))
    except Failure as failure:
        return str(failure)


if __name__ == "__main__":
    if tuple(bpy.app.version) < _OLDEST_BLENDER:
        sys.exit(f"Blender {bpy.app.version_string} is too old; install 4.2 or later.")
    _request = json.loads(Path(sys.argv[-1]).read_text(encoding="utf-8"))
    Path(_request["answer"]).write_text(json.dumps(_build(_request)), encoding="utf-8")
    os._exit(0)  # Blender 4.2 crashes in its own clean-up after a glTF export
