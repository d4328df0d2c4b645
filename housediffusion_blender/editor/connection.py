"""This Blender's server, as the preferences describe it."""

from pathlib import Path
from typing import Any

import bpy

from ..client import environment, release
from ..client.process import ServerProcess
from ..client.program import find_program
from ..client.server import Server

ADDON = __name__.rsplit(".", 2)[0]
GPU_GIVEN_UP = "The server stopped while it used the GPU. The CPU does the work until you press Restart Server."


def preferences() -> Any:
    """None where the package is registered by a script, and not enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(ADDON)  # type: ignore[union-attr]
    return addon and addon.preferences


def wants_gpu() -> bool:
    return getattr(preferences(), "use_gpu", False)


def server_folder() -> Path:
    """Where Set Up Server installs."""
    return environment.short_folder() or _extensions_folder()


def chosen_program() -> str:
    """The `housediffusion` that this Blender starts. Raises Failure if there is none."""
    own = environment.own_program(server_folder()) if release.WHEEL else None
    return find_program(getattr(preferences(), "program", ""), own)


def chosen_options(gpu: bool) -> list[str]:
    """For `serve` and `doctor`."""
    options = ["--device", "gpu" if gpu else "cpu"]
    if weights := getattr(preferences(), "weights", ""):
        options += ["--weights", str(Path(weights).expanduser())]
    return options


def remove_former_server() -> None:
    """Release 0.1.0 set its server up in the extension's folder on Windows too, where nothing would replace it."""
    if release.WHEEL and (former := _extensions_folder()) != server_folder() and former.exists():
        environment.start_removing(former)


def _extensions_folder() -> Path:
    return Path(bpy.utils.extension_path_user(ADDON), "server")


def _start_server() -> ServerProcess:
    remove_former_server()
    if wants_gpu() and SERVER.has_died:  # a GPU's driver can end a process without an error to catch
        return ServerProcess(chosen_program(), chosen_options(gpu=False), GPU_GIVEN_UP)
    return ServerProcess(chosen_program(), chosen_options(wants_gpu()))


SERVER = Server(_start_server)
