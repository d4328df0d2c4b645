"""The panels for a built house: its look, sizes, kit and export."""

import textwrap
from typing import Any

import bpy

from ...scene.roots import active_root, room_key


class _HousePanel:
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "HouseDiffusion"

    @classmethod
    def poll(cls, context: Any) -> bool:
        root = active_root(context)
        return bool(root and root.housediffusion_house.plan)

    def draw(self: Any, context: Any) -> None:
        root: Any = active_root(context)
        self.draw_settings(self.layout, root.housediffusion_house, context)


def _column(layout: Any, settings: Any, *names: str) -> Any:
    column = layout.column(align=True)
    for name in names:
        column.prop(settings, name)
    return column


class HOUSEDIFFUSION_PT_house(_HousePanel, bpy.types.Panel):
    bl_label = "House"
    bl_order = 50

    def draw_settings(self, layout: Any, settings: Any, context: Any) -> None:
        if settings.problem:
            column = layout.box().column(align=True)
            column.alert = True
            letters = max(int(context.region.width / (7.5 * context.preferences.system.ui_scale)) - 4, 16)
            for line in textwrap.wrap(settings.problem, letters):
                column.label(text=line)
        layout.prop(settings, "preset")
        layout.row().prop(settings, "look", expand=True)
        layout.prop(settings, "roof")
        row = layout.row()
        row.prop(settings, "cutaway")
        if sum(child.get("marker") == "storey" for child in settings.id_data.children) > 1:
            row.prop(settings, "top_storey", text="Up to Storey")
        row = layout.row(align=True)
        for label, suffix in (("glTF", ".glb"), ("FBX", ".fbx"), ("OBJ", ".obj")):
            row.operator("housediffusion.export_house", text=label, icon="EXPORT").suffix = suffix


class HOUSEDIFFUSION_PT_house_sizes(_HousePanel, bpy.types.Panel):
    bl_label = "Sizes"
    bl_order = 51
    bl_options = {"DEFAULT_CLOSED"}

    def draw_settings(self, layout: Any, settings: Any, _context: Any) -> None:
        _column(layout, settings, "scale", "storey_height")
        _column(layout, settings, "inner_wall", "outer_wall")
        _column(layout, settings, "door_width", "slant_allowance", "door_height", "leaf_angle")
        _column(layout, settings, "window_scale", "window_height")
        _column(layout, settings, "step_rise", "step_run", "stair_width")
        _column(layout, settings, "roof_pitch", "eaves").active = settings.roof != "flat"


class HOUSEDIFFUSION_PT_house_kit(_HousePanel, bpy.types.Panel):
    bl_label = "Kit and Edits"
    bl_order = 52
    bl_options = {"DEFAULT_CLOSED"}

    def draw_settings(self, layout: Any, settings: Any, context: Any) -> None:
        layout.prop(settings, "grid")
        _column(layout, settings, "door_object", "window_object")
        box, marker = layout.box(), context.active_object
        while marker and marker.get("marker") != "room":
            marker = marker.parent
        if marker and (room := settings.rooms.get(room_key(marker.get("id", "")))):
            box.label(text=str(marker.get("label", "")), translate=False)
            _column(box, room, "ceiling_height", "windows")
        else:
            box.label(text="Click a room's floor to set it up", icon="RESTRICT_SELECT_OFF")
        row = layout.row(align=True)
        row.operator("housediffusion.rebuild_house")
        row.operator("housediffusion.discard_house_edits")


CLASSES = (HOUSEDIFFUSION_PT_house, HOUSEDIFFUSION_PT_house_sizes, HOUSEDIFFUSION_PT_house_kit)
