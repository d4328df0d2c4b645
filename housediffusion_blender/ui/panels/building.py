"""What is asked of the building as a whole."""

from typing import Any

from bpy.types import Context

from ...editor.checks import CHECKS
from ...editor.document import as_document
from ...editor.footprint import holes_of
from ...editor.polygons import area_of
from ...editor.properties import Diagram, diagram_of
from ...editor.units import Ruler
from ...plan.model import FRONTS
from ...scene.roots import active_root
from .widgets import SidebarPanel, paragraph


class HOUSEDIFFUSION_PT_building(SidebarPanel):
    bl_label = "Outline and Storeys"
    bl_parent_id = "HOUSEDIFFUSION_PT_sketch"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        root = active_root(context)
        diagram: Any = root and diagram_of(root)
        row = layout.row(align=True)
        row.operator("housediffusion.draw_footprint", text="Draw", icon="GREASEPENCIL")
        row.operator("housediffusion.footprint_from_selection", text="From Selection")
        if diagram and diagram.footprint:
            self._draw_footprint(context, diagram)
        elif diagram:
            layout.label(text="Without a footprint, the outline is:")
            layout.row().prop(diagram, "massing_choice", expand=True)
        if diagram:
            layout.prop(diagram.root.housediffusion_house, "preset")  # its scale decides how much a plot holds
            layout.prop(diagram, "front_choice")
            column = layout.column(align=True)
            column.prop(diagram, "follow_sketch")
            column.prop(diagram, "angled_walls")
        row = layout.row(align=True)
        row.operator("housediffusion.add_storey", icon="TRIA_UP")
        row.operator("housediffusion.add_basement", icon="TRIA_DOWN")
        layout.operator("housediffusion.repeat_storey", text="Repeat Storey…", icon="DUPLICATE")

    def _draw_footprint(self, context: Context, diagram: Diagram) -> None:
        ruler = Ruler.of(diagram.root)
        verdict = CHECKS.verdict(diagram.root, as_document(diagram))
        tidied = verdict.tidied(diagram.footprint)
        row = self.layout.row()
        row.label(text=f"Footprint: {ruler.area(abs(area_of(tidied or diagram.footprint)))}")
        row.operator("housediffusion.clear_footprint", text="", icon="X", emboss=False)
        for hole in holes_of(diagram):
            self.layout.label(text=f"Courtyard: {ruler.area(abs(area_of(hole)))}")
        row = self.layout.row(align=True)
        row.label(text="Party Walls")
        for side in FRONTS:
            row.prop(diagram, f"party_wall_{side}", text=side[0].upper(), toggle=True)
        if tidied:
            paragraph(self.layout, context, "The house fills the green outline. The white one is yours.", "INFO")


CLASSES = (HOUSEDIFFUSION_PT_building,)
