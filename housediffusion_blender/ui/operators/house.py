"""The house's operators."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...export.writing import WRITERS, export_house, file_stem
from ...plan.errors import HouseError
from ...scene.roots import active_root, rebuild
from ...scene.sync import discard_edits


class _OnHouse:
    """An operator that needs a built house, and reports what goes wrong with it."""

    @classmethod
    def poll(cls: Any, context: Any) -> bool:
        root = active_root(context)
        if not (root and root.housediffusion_house.plan):
            cls.poll_message_set("Generate a house first")
            return False
        return True

    def execute(self: Any, context: Any) -> Any:
        try:
            self.act(context, active_root(context))
        except HouseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class HOUSEDIFFUSION_OT_export_house(_OnHouse, bpy.types.Operator):
    bl_idname = "housediffusion.export_house"
    bl_label = "Export House"
    bl_description = "Write the whole house, with its preset's axes, units and collision"

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    suffix: StringProperty(default=".glb", options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in WRITERS), options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, _event: Any) -> Any:
        root: Any = active_root(context)
        self.filepath = self.filepath or f"{file_stem(root)}{self.suffix}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: Any) -> bool:
        """Completes the name in the file browser, so that its warning about overwriting is about the right file."""
        path = Path(self.filepath)
        if path.suffix or not bpy.path.basename(self.filepath):
            return False
        self.filepath += self.suffix
        return True

    def act(self, context: Any, root: Any) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        export_house(context, root, path)
        self.report({"INFO"}, f"Wrote {path}")


class HOUSEDIFFUSION_OT_rebuild_house(_OnHouse, bpy.types.Operator):
    bl_idname = "housediffusion.rebuild_house"
    bl_label = "Rebuild"
    bl_description = "Bring back deleted parts, and follow a changed kit or unit scale. Your edits stay"
    bl_options = {"REGISTER", "UNDO"}

    def act(self, _context: Any, root: Any) -> None:
        rebuild(root)


class HOUSEDIFFUSION_OT_discard_house_edits(_OnHouse, bpy.types.Operator):
    bl_idname = "housediffusion.discard_house_edits"
    bl_label = "Discard Edits"
    bl_description = "Rebuild the parts that you have moved or reshaped. Objects that you added stay"
    bl_options = {"REGISTER", "UNDO"}

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_confirm(self, event)

    def act(self, context: Any, root: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        discard_edits(root)
        rebuild(root)


CLASSES = (HOUSEDIFFUSION_OT_export_house, HOUSEDIFFUSION_OT_rebuild_house, HOUSEDIFFUSION_OT_discard_house_edits)
