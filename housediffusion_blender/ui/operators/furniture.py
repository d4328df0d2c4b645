"""Arranging a room anew, locking props, and furnishing from an asset library."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ...plan.errors import HouseError
from ...scene import props
from .base import LISTED, UNSAVED, HouseOperator, Outcome, needs_plan, the_root


class _FurnitureOperator(HouseOperator):
    bl_options = LISTED

    @classmethod
    def lacks(cls, root: Any) -> str:
        return needs_plan(root) or ("" if root.housediffusion_house.furnish else "Furnish the house first")


class HOUSEDIFFUSION_OT_reroll_room(_FurnitureOperator):
    """Arrange this room's furniture anew. Locked props stay"""

    bl_idname = "housediffusion.reroll_room"
    bl_label = "Re-roll Room"

    room: StringProperty(description="Its id; if empty, the active object's room", options=UNSAVED)

    def run(self, context: Context) -> None:
        room = self.room or props.room_of(context.active_object)
        if room is None:
            raise HouseError("Click a room's floor or one of its props first.")
        props.reroll_room(the_root(context), room)


class HOUSEDIFFUSION_OT_lock_props(_FurnitureOperator):
    """Keep the selected props where they are while the seed and the density change"""

    bl_idname = "housediffusion.lock_props"
    bl_label = "Lock Props"

    unlock: BoolProperty(options=UNSAVED)

    def run(self, context: Context) -> None:
        root = the_root(context)
        selected = props.props_among(root, context.selected_objects)
        if not selected:
            raise HouseError("Select some of this house's props first.")
        (props.unlock_props if self.unlock else props.lock_props)(root, selected)


class HOUSEDIFFUSION_OT_load_props(_FurnitureOperator):
    """Furnish with the assets in a library's folder, or the objects in a .blend file, that are named after props"""

    bl_idname = "housediffusion.load_props"
    bl_label = "Load Props"

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.blend", options={"HIDDEN"})

    def invoke(self, context: Any, _event: Any) -> Outcome:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        if not self.filepath:
            raise HouseError("Choose a .blend file or a folder.")
        props.use_asset_library(the_root(context), Path(bpy.path.abspath(self.filepath)))


CLASSES = (HOUSEDIFFUSION_OT_reroll_room, HOUSEDIFFUSION_OT_lock_props, HOUSEDIFFUSION_OT_load_props)
