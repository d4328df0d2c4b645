"""Setting up, examining, restarting and removing the server."""

from typing import Any

import bpy
from bpy.types import Context, Event, Object

from ...client.steps import Failure
from ...editor.shutdown import stop_server
from ...editor.upkeep import OFFLINE, UPKEEP, chosen_recipe
from .base import LISTED_UNRECORDED, ReadingOperator


class UpkeepOperator(ReadingOperator):
    bl_options = LISTED_UNRECORDED

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return f"{UPKEEP.stage} is still running" if UPKEEP.running else ""


class HOUSEDIFFUSION_OT_set_up_server(UpkeepOperator):
    """Download Python and PyTorch, and install the model server in a folder of its own"""

    bl_idname = "housediffusion.set_up_server"
    bl_label = "Set Up Server"

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        try:
            chosen_recipe()
        except Failure as failure:
            return str(failure)
        return super().lacks(root) if bpy.app.online_access else OFFLINE

    def run(self, context: Context) -> None:
        UPKEEP.start(UPKEEP.set_up, self.options.is_invoke)


class HOUSEDIFFUSION_OT_remove_server(UpkeepOperator):
    """Delete the Python, PyTorch and server that Set Up Server installed. Your diagrams and houses stay"""

    bl_idname = "housediffusion.remove_server"
    bl_label = "Remove Server"

    def invoke(self, context: Context, event: Event) -> Any:
        return context.window_manager.invoke_confirm(self, event)  # type: ignore[union-attr]

    def run(self, context: Context) -> None:
        stop_server()
        UPKEEP.start(UPKEEP.remove, self.options.is_invoke)


class HOUSEDIFFUSION_OT_doctor(UpkeepOperator):
    """Find what is wrong with the server's installation, and the cure"""

    bl_idname = "housediffusion.doctor"
    bl_label = "Check Installation"

    def run(self, context: Context) -> None:
        UPKEEP.start(UPKEEP.examine, self.options.is_invoke)


class HOUSEDIFFUSION_OT_cancel_upkeep(ReadingOperator):
    """Stop. What has been downloaded is kept for the next try"""

    bl_idname = "housediffusion.cancel_upkeep"
    bl_label = "Cancel"

    def run(self, context: Context) -> None:
        UPKEEP.cancel()


class HOUSEDIFFUSION_OT_restart_server(ReadingOperator):
    """Stop the model server, which frees its memory. It starts again when it is next needed"""

    bl_idname = "housediffusion.restart_server"
    bl_label = "Restart Server"
    bl_options = LISTED_UNRECORDED

    def run(self, context: Context) -> None:
        stop_server()


CLASSES = (
    HOUSEDIFFUSION_OT_set_up_server,
    HOUSEDIFFUSION_OT_remove_server,
    HOUSEDIFFUSION_OT_doctor,
    HOUSEDIFFUSION_OT_cancel_upkeep,
    HOUSEDIFFUSION_OT_restart_server,
)
