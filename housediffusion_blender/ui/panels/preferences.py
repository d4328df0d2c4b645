"""The add-on's preferences."""

from typing import Any

from bpy.props import BoolProperty, StringProperty
from bpy.types import AddonPreferences, Context

from ...client.steps import Failure
from ...editor.connection import ADDON, SERVER, chosen_program
from ...editor.shutdown import stop_server
from .server import draw_findings, draw_set_up, needs_set_up
from .widgets import paragraph


class HOUSEDIFFUSION_preferences(AddonPreferences):
    bl_idname = ADDON
    layout: Any
    program: StringProperty(
        name="Server Program",
        description="The full path of a housediffusion program. Leave it empty to have it found",
        subtype="FILE_PATH",
        update=lambda _, context: stop_server(),
    )
    weights: StringProperty(
        name="Weights",
        description="The full path of a model that you trained. Leave it empty for the shipped one",
        subtype="FILE_PATH",
        update=lambda _, context: stop_server(),
    )
    use_nvidia: BoolProperty(
        name="Use the NVIDIA GPU",
        description="Install PyTorch with CUDA, which is a much larger download. Without it the server uses the CPU",
        default=True,
    )

    def draw(self, context: Context) -> None:
        layout, missing = self.layout, needs_set_up()
        if missing:
            draw_set_up(layout.box(), context)
        else:
            try:
                state = "Running" if SERVER.running else "Starts when needed"
                paragraph(layout, context, f"{state}: {chosen_program()}", "CHECKMARK")
                layout.label(text="In the 3D viewport, press N and open the HouseDiffusion tab.", icon="BLANK1")
            except Failure as failure:
                paragraph(layout, context, str(failure), "ERROR", alert=True)
        layout.prop(self, "program")
        layout.prop(self, "weights")
        row = layout.row()
        row.operator("housediffusion.doctor", icon="VIEWZOOM")
        row.operator("housediffusion.restart_server", icon="FILE_REFRESH")
        draw_findings(layout, context)
        if not missing:
            draw_set_up(layout.box(), context, again=True)


CLASSES = (HOUSEDIFFUSION_preferences,)
