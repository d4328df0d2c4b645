"""The add-on's preferences."""

from typing import Any

from bpy.props import BoolProperty, StringProperty
from bpy.types import AddonPreferences, Context

from ...client import environment, release
from ...client.steps import Failure
from ...editor.connection import ADDON, SERVER, chosen_program, server_folder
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
    godot: StringProperty(
        name="Godot",
        description="The full path of Godot 4.4 or later, for Play in Godot. Leave it empty to have it found",
        subtype="FILE_PATH",
    )
    use_gpu: BoolProperty(
        name="Use the GPU",
        description=(
            "Draw plans on an NVIDIA or Apple GPU, if it passes a trial. The CPU is fast enough for most houses. "
            "For an NVIDIA card, Set Up Server then downloads much more"
        ),
        update=lambda _, context: stop_server(),
    )

    def draw(self, context: Context) -> None:
        layout = self.layout
        missing = needs_set_up()
        if missing:
            draw_set_up(layout.box(), context)
        else:
            _draw_state(layout, context)
        layout.prop(self, "program")
        layout.prop(self, "weights")
        layout.prop(self, "godot")
        layout.prop(self, "use_gpu")
        has_own_folder = release.WHEEL and server_folder().exists()
        if self.use_gpu and has_own_folder and not self.program and environment.lacks_cuda(server_folder()):
            paragraph(layout, context, "The server was set up for the CPU. Set it up again to use the GPU.", "INFO")
        row = layout.row()
        row.operator("housediffusion.doctor", icon="VIEWZOOM")
        row.operator("housediffusion.restart_server", icon="FILE_REFRESH")
        if has_own_folder:
            row.operator("housediffusion.remove_server", icon="TRASH")
        draw_findings(layout, context)
        if not missing:
            draw_set_up(layout.box(), context, again=True)


def _draw_state(layout: Any, context: Context) -> None:
    try:
        program = chosen_program()
    except Failure as failure:
        paragraph(layout, context, str(failure), "ERROR", alert=True)
        return
    state = "Running" if SERVER.running else "Starts when needed"
    paragraph(layout, context, f"{state}: {program}", "CHECKMARK")
    layout.label(text="In the 3D viewport, press N and open the HouseDiffusion tab.", icon="BLANK1")


CLASSES = (HOUSEDIFFUSION_preferences,)
