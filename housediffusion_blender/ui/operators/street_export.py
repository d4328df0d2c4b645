"""Taking a scene's streets to an engine."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ...editor.streets import exporting
from ...export.godot.project import PROJECT_FILE
from ...export.options import ExportOptions
from ...scene.plots import buildings_in
from .base import Outcome
from .streets import StreetOperator


class StreetExport(StreetOperator):
    merge: BoolProperty(
        name="Merge", description="A building's fixed meshes become one, with one slot for each material", default=True
    )
    distance_version: BoolProperty(name="Versions for Distance", description="Add a mesh of each outside alone")
    interiors: BoolProperty(name="Interiors", description="Without them, shells with shut doors", default=True)

    @classmethod
    def lacks_in(cls, context: Any) -> str:
        return "" if any(obj.visible_get() for obj in buildings_in(context.scene)) else "Make a street first"

    def export_options(self) -> ExportOptions:
        return ExportOptions(self.merge, self.distance_version, self.interiors)


class HOUSEDIFFUSION_OT_export_street(StreetExport):
    """Write the streets' buildings that are on show, where they stand, with their ground and roads"""

    bl_idname = "housediffusion.export_street"
    bl_label = "Export Street"
    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.glb;*.gltf;*.fbx;*.obj;*.godot", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, _event: Any) -> Outcome:
        self.filepath = self.filepath or "street.glb"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        for name in ("merge", "distance_version", "interiors"):
            layout.prop(self, name)
        layout.label(text="End the name in .glb, .gltf, .fbx or .obj,")
        layout.label(text=f"or call it {PROJECT_FILE}.")

    def run(self, context: Any) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        self.launch(context.scene, partial(exporting.write, path=path, options=self.export_options()))


class HOUSEDIFFUSION_OT_play_street(StreetExport):
    """Write the streets into a Godot project, and start it if Godot is found"""

    bl_idname = "housediffusion.play_street"
    bl_label = "Play Street in Godot"

    def run(self, context: Any) -> None:
        self.launch(context.scene, partial(exporting.play, options=self.export_options()))


CLASSES = (HOUSEDIFFUSION_OT_export_street, HOUSEDIFFUSION_OT_play_street)
