"""The first step: ways to start a diagram, and what a click adds."""

from typing import Any

from bpy.types import Context, Menu

from ...catalog.templates import TEMPLATES
from ...editor.properties import options_of
from ...scene.roots import active_root, why_read_only
from ..viewport.overlay import tool_is_active
from .room_types import draw_palette
from .widgets import SidebarPanel


class HOUSEDIFFUSION_MT_templates(Menu):
    """Start from a ready-made diagram"""

    bl_label = "Template"
    layout: Any

    def draw(self, context: Context) -> None:
        for key, template in TEMPLATES.items():
            text = f"{template['name']} ({len(template['rooms'])} rooms)"
            self.layout.operator("housediffusion.use_template", text=text).template = key


class HOUSEDIFFUSION_PT_sketch(SidebarPanel):
    bl_label = "Diagram"
    bl_order = 10

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        column.operator("housediffusion.start_sketch", icon="GREASEPENCIL", depress=tool_is_active(context))
        row = column.row(align=True)
        row.menu("HOUSEDIFFUSION_MT_templates")
        row.operator("housediffusion.describe_home", text="Describe…")
        root = active_root(context)
        if tool_is_active(context) and not (root and why_read_only(root)):
            draw_palette(self.layout, context, options_of(context), "new_type", "CLICK")


CLASSES = (HOUSEDIFFUSION_MT_templates, HOUSEDIFFUSION_PT_sketch)
