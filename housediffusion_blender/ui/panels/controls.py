"""What is asked of the building as a whole."""

from typing import Any

from bpy.types import Context

from ...editor.footprint import area_of
from ...editor.properties import diagram_of
from ...scene.roots import active_root
from .widgets import SidebarPanel


class HOUSEDIFFUSION_PT_building(SidebarPanel):
    bl_label = "Outline and Storeys"
    bl_order = 18
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, root = self.layout, active_root(context)
        diagram: Any = root and diagram_of(root)
        column = layout.column(align=True)
        row = column.row()
        if diagram and diagram.footprint:
            row.label(text=f"Footprint: {abs(area_of(diagram.footprint)):.0f} m²")
            row.operator("housediffusion.clear_footprint", text="", icon="X", emboss=False)
        else:
            row.label(text="Footprint: the model chooses")
        row = column.row(align=True)
        row.operator("housediffusion.draw_footprint", text="Draw", icon="GREASEPENCIL")
        row.operator("housediffusion.footprint_from_selection", text="From Selection")
        if diagram:
            column = layout.column(align=True)
            column.prop(diagram, "follow_sketch")
            column.prop(diagram, "angled_walls")
        row = layout.row(align=True)
        row.operator("housediffusion.add_storey", icon="TRIA_UP")
        row.operator("housediffusion.add_basement", icon="TRIA_DOWN")


CLASSES = (HOUSEDIFFUSION_PT_building,)
