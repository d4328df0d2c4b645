"""This Blender's server, as the preferences describe it."""

from pathlib import Path
from typing import Any

import bpy

from ..client import environment, release
from ..client.process import ServerProcess
from ..client.program import find_program
from ..client.server import Server

ADDON = __name__.rsplit(".", 2)[0]


def preferences() -> Any:
    """None where the package is registered by a script, and not enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(ADDON)  # type: ignore[union-attr]
    return addon and addon.preferences


def server_folder() -> Path:
    return Path(bpy.utils.extension_path_user(ADDON), "server")


def chosen_program() -> str:
    own = release.WHEEL and environment.own_program(server_folder())
    return find_program(getattr(preferences(), "program", ""), own)


def chosen_options() -> list[str]:
    weights = getattr(preferences(), "weights", "")
    return ["--weights", str(Path(weights).expanduser())] if weights else []


SERVER = Server(lambda: ServerProcess(chosen_program(), chosen_options()))
