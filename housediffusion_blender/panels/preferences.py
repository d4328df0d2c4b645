"""The add-on's preferences."""

from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import AddonPreferences, Context

from ..client.steps import Failure
from ..editor.connection import ADDON, SERVER, chosen_program
from .widgets import paragraph


def _restart(self: AddonPreferences, context: Context) -> None:
    bpy.ops.housediffusion.restart_server()  # type: ignore[attr-defined]


class HOUSEDIFFUSION_preferences(AddonPreferences):
    bl_idname = ADDON
    layout: Any
    program: StringProperty(
        name="Server Program",
        description="The housediffusion program. Leave it empty for the one that installed the add-on, or is on PATH",
        subtype="FILE_PATH",
        update=_restart,
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "program")
        try:
            state = "Running" if SERVER.running else "Starts when needed"
            paragraph(self.layout, context, f"{state}: {chosen_program()}", "CHECKMARK")
        except Failure as failure:
            paragraph(self.layout, context, str(failure), "ERROR", alert=True)
        if SERVER.running:
            self.layout.operator("housediffusion.restart_server")
        self.layout.label(text="In the 3D viewport, press N and open the HouseDiffusion tab.")


CLASSES = (HOUSEDIFFUSION_preferences,)
