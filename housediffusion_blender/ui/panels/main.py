"""The first panel: which house and storey, and its files."""

from typing import Any

from bpy.types import Context, Menu

from ...editor import storeys
from ...editor.properties import Diagram, diagram_of
from ...editor.upkeep import UPKEEP
from ...scene.records import is_root
from ...scene.roots import active_root, why_read_only
from .server import draw_set_up, needs_set_up
from .widgets import SidebarPanel, paragraph

_HOUSE_FORMATS = {".glb": "glTF", ".fbx": "FBX", ".obj": "OBJ"}
_STOREYS_IN_A_ROW = 3
_MOST_STOREY_BUTTONS = 6


class HOUSEDIFFUSION_MT_houses(Menu):
    """Choose the house to work on"""

    bl_label = "Houses"
    layout: Any

    def draw(self, context: Any) -> None:
        for root in filter(is_root, context.scene.objects):
            icon = "RADIOBUT_ON" if root == active_root(context) else "RADIOBUT_OFF"
            name = root.name_full  # a linked house may have the name of a local one
            self.layout.operator("housediffusion.choose_house", text=name, icon=icon, translate=False).root = name


class HOUSEDIFFUSION_MT_import(Menu):
    """Start from a file, or from a plan that you traced"""

    bl_label = "Import"
    layout: Any

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("housediffusion.import_diagram", text="Diagram (.json)…")
        self.layout.operator("housediffusion.import_plan", text="Plan (.json)…")
        self.layout.separator()
        self.layout.operator("housediffusion.rooms_from_faces")


class HOUSEDIFFUSION_MT_export(Menu):
    """Write the house for an engine, or save its plan or its diagram"""

    bl_label = "Export"
    layout: Any

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for suffix, name in _HOUSE_FORMATS.items():
            self.layout.operator("housediffusion.export_house", text=f"House as {name} ({suffix})…").suffix = suffix
        self.layout.operator("housediffusion.play_in_folder", text="House as a Godot Project…")
        self.layout.separator()
        self.layout.operator("housediffusion.export_plan", text="Plan (.json)…")
        self.layout.operator("housediffusion.export_diagram", text="Diagram (.json)…")


class HOUSEDIFFUSION_PT_main(SidebarPanel):
    bl_label = "HouseDiffusion"
    bl_order = 0

    def draw(self, context: Context) -> None:
        layout = self.layout
        root = active_root(context)
        if UPKEEP.running or needs_set_up():
            draw_set_up(layout.box(), context)
        if root:
            row = layout.row(align=True)
            row.menu("HOUSEDIFFUSION_MT_houses", text="", icon="HOME")
            row.prop(root, "name", text="")
            row.operator("housediffusion.frame", text="", icon="VIEWZOOM")
            row.operator("housediffusion.move_house", text="", icon="EMPTY_ARROWS")
            row.operator("housediffusion.new_house", text="", icon="ADD")
        else:
            paragraph(layout, context, "Draw rooms as bubbles, or start from a template.")
        row = layout.row(align=True)
        row.menu("HOUSEDIFFUSION_MT_import", icon="IMPORT")
        row.menu("HOUSEDIFFUSION_MT_export", icon="EXPORT")
        if root:
            self._draw_storeys(diagram_of(root))
        if root and (reason := why_read_only(root)):
            paragraph(layout, context, reason, "LINKED")

    def _draw_storeys(self, diagram: Diagram) -> None:
        used = storeys.in_use(diagram)
        if len(used) > _MOST_STOREY_BUTTONS:
            self.layout.prop(diagram, "storey_choice")
        elif len(used) > 1:
            columns = min(len(used), _STOREYS_IN_A_ROW)
            grid = self.layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
            for storey in used:
                shown = storey == diagram.storey
                grid.operator("housediffusion.show_storey", text=storeys.name_of(storey), depress=shown).storey = storey


CLASSES = (HOUSEDIFFUSION_MT_houses, HOUSEDIFFUSION_MT_import, HOUSEDIFFUSION_MT_export, HOUSEDIFFUSION_PT_main)
