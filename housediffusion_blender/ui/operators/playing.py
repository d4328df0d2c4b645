"""Trying a house out: on foot in the viewport, and as a game in Godot."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from ...client.steps import Steps
from ...editor import playing, walking
from ...editor.tasks import Task
from ...export.godot.project import write_house_project
from .base import LISTED_UNRECORDED, Outcome, ReadingOperator, needs_plan, needs_rest, the_root
from .house import WithExportOptions


class HOUSEDIFFUSION_OT_walk(ReadingOperator):
    """Stand at the player's start and walk, with gravity: W A S D and the mouse. Click or press Esc to stop"""

    bl_idname = "housediffusion.walk"
    bl_label = "Walk"
    bl_options = LISTED_UNRECORDED

    @classmethod
    def why_not(cls, context: Context) -> str:
        in_viewport = context.area and context.area.type == "VIEW_3D"
        return super().why_not(context) if in_viewport else "Use it in a 3D viewport"

    @classmethod
    def lacks(cls, root: Any) -> str:
        return needs_plan(root)

    def run(self, context: Context) -> None:
        walking.walk(context, the_root(context))


class _PlayOperator(WithExportOptions, ReadingOperator):
    bl_options = LISTED_UNRECORDED

    directory: StringProperty(subtype="DIR_PATH", description="The project's folder", options={"SKIP_SAVE"})

    @classmethod
    def lacks(cls, root: Any) -> str:
        return needs_plan(root) or needs_rest(root)

    def run(self, context: Context) -> None:
        root = the_root(context)
        if self.directory:
            playing.choose_project(Path(bpy.path.abspath(self.directory)))
        level = write_house_project(context, root, playing.project_path(), self.export_options())

        def start(task: Task) -> Steps[str]:
            task.show_progress(0.5, "Importing into Godot")
            return (yield from playing.start(level))

        self.launch(root, start)


class HOUSEDIFFUSION_OT_play(_PlayOperator):
    """Write the house into a Godot 4 project, with a player, doors, keys, lights and navigation, and start it"""

    bl_idname = "housediffusion.play"
    bl_label = "Play in Godot"


class HOUSEDIFFUSION_OT_play_in_folder(_PlayOperator):
    """Choose a folder for the Godot project, or a project of your own to add the house to, and play it"""

    bl_idname = "housediffusion.play_in_folder"
    bl_label = "Write Godot Project"

    def invoke(self, context: Any, _event: Any) -> Outcome:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


CLASSES = (HOUSEDIFFUSION_OT_walk, HOUSEDIFFUSION_OT_play, HOUSEDIFFUSION_OT_play_in_folder)
