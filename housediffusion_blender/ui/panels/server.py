"""The server's state and its set-up, in the sidebar and in the preferences."""

from typing import Any

import bpy
from bpy.types import Context

from ...client import environment
from ...client.steps import Failure
from ...editor.connection import SERVER, chosen_program, preferences
from ...editor.upkeep import OFFLINE, UPKEEP, chosen_recipe
from .widgets import BOXED, paragraph, progress_bar


def needs_set_up() -> bool:
    """Whether there is no program, and none was chosen by hand."""
    try:
        return not (SERVER.running or getattr(preferences(), "program", None) or chosen_program())
    except Failure:
        return True


def draw_set_up(layout: Any, context: Context, again: bool = False) -> None:
    """The Set Up Server button with what it will download, or the progress of any upkeep."""
    if UPKEEP.running:
        progress_bar(layout, UPKEEP.progress, UPKEEP.stage, "housediffusion.cancel_upkeep")
        return
    try:
        size = environment.download_size(chosen_recipe())
    except Failure as failure:
        paragraph(layout, context, str(failure), "ERROR", margin=BOXED)
        return
    reason = (
        "A fresh server cures a damaged or outdated one." if again else "A server on this computer draws the plans."
    )
    paragraph(layout, context, f"{reason} Setting it up downloads about {size}.", margin=BOXED)
    if UPKEEP.failure:
        paragraph(layout, context, UPKEEP.failure, "ERROR", alert=True, margin=BOXED)
    if not bpy.app.online_access:
        paragraph(layout, context, f"{OFFLINE}.", "INFO", margin=BOXED)
        layout.operator("extensions.userpref_allow_online", text="Allow Online Access", icon="CHECKMARK")
    row = layout.row()
    row.scale_y = 1 if again else 1.6
    row.operator("housediffusion.set_up_server", text="Try Again" if UPKEEP.failure else "Set Up Server", icon="IMPORT")


def draw_findings(layout: Any, context: Context) -> None:
    """What the last check or set-up found."""
    for finding in UPKEEP.findings:
        words = f"{finding['name']}: {finding['detail']} {finding['cure']}"
        paragraph(layout, context, words, "CHECKMARK" if finding["ok"] else "ERROR", alert=not finding["ok"])
