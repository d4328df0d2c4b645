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
    from housediffusion_blender.export.writing import export_house
    from housediffusion_blender.house.model.access import access_fault
    from housediffusion_blender.house.model.house import lay_out_house
    from housediffusion_blender.plan.errors import HouseError
    from housediffusion_blender.plan.reading import read_plan
    from housediffusion_blender.scene.design import settings_of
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
        configure(root, **request["settings"])
        if fault := access_fault(lay_out_house(read_plan(plan), settings_of(root))):
            return {"refusal": fault}
        show_plan(root, plan)
        export_house(bpy.context, root, Path(request["out"]))
    except HouseError as error:
        return {"refusal": str(error)}
    return {"warning": root.housediffusion_house.problem}


if __name__ == "__main__":
    if tuple(bpy.app.version) < _OLDEST_BLENDER:
        sys.exit(f"Blender {bpy.app.version_string} is too old; install 4.2 or later.")
    _request = json.loads(Path(sys.argv[-1]).read_text(encoding="utf-8"))
    Path(_request["answer"]).write_text(json.dumps(_build(_request)), encoding="utf-8")
    os._exit(0)  # Blender 4.2 crashes in its own clean-up after a glTF export
