"""This Blender's server."""

import bpy

from ..client.program import find_program
from ..client.server import Server

ADDON = __name__.rsplit(".", 2)[0]


def chosen_program() -> str:
    addon = bpy.context.preferences.addons.get(ADDON)  # type: ignore[union-attr]
    return find_program(getattr(addon and addon.preferences, "program", ""))


SERVER = Server(chosen_program)
