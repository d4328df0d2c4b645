"""The first panel: which house, how to start it, and Generate."""

from typing import Any

from bpy.types import Context, Menu, Object

from ...catalog.templates import TEMPLATES
from ...editor import naming, storeys, tasks
from ...editor.checks import CHECKS
from ...editor.connection import ADDON
from ...editor.document import as_document
from ...editor.properties import Diagram, diagram_of, options_of, variants_of
from ...editor.upkeep import UPKEEP
from ...scene.records import is_root
from ...scene.roots import active_root
from ..operators.generating import HOUSEDIFFUSION_OT_generate
from ..viewport.overlay import tool_is_active
from .server import draw_set_up, needs_set_up
from .widgets import BOXED, DiagramPanel, SidebarPanel, paragraph, progress_bar, type_buttons


class HOUSEDIFFUSION_MT_templates(Menu):
    """Start from a ready-made diagram"""

    bl_label = "Template"
    layout: Any

    def draw(self, context: Context) -> None:
        for key, template in TEMPLATES.items():
            text = f"{template['name']} ({len(template['rooms'])} rooms)"
            self.layout.operator("housediffusion.use_template", text=text).template = key


class HOUSEDIFFUSION_MT_houses(Menu):
    """Choose the house to work on"""

    bl_label = "Houses"
    layout: Any

    def draw(self, context: Any) -> None:
        for root in filter(is_root, context.scene.objects):
            icon = "RADIOBUT_ON" if root == active_root(context) else "RADIOBUT_OFF"
            choice = self.layout.operator("housediffusion.choose_house", text=root.name, icon=icon, translate=False)
            choice.root = root.name


class HOUSEDIFFUSION_MT_files(Menu):
    """Import and export"""

    bl_label = "Files"
    layout: Any

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("housediffusion.import_diagram", text="Import Diagram…", icon="IMPORT")
        self.layout.separator()
        for kind in ("diagram", "plan", "house"):
            self.layout.operator(f"housediffusion.export_{kind}", text=f"Export {kind.title()}…", icon="EXPORT")


class HOUSEDIFFUSION_PT_main(SidebarPanel):
    bl_label = "HouseDiffusion"
    bl_order = 0

    def draw(self, context: Context) -> None:
        layout, root = self.layout, active_root(context)
        if setting_up := UPKEEP.running or needs_set_up():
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
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator("housediffusion.start_sketch", icon="GREASEPENCIL", depress=tool_is_active(context))
        grid.menu("HOUSEDIFFUSION_MT_templates")
        grid.operator("housediffusion.use_brief", text="Describe…", icon="TEXT")
        grid.menu("HOUSEDIFFUSION_MT_files")
        if tool_is_active(context):  # above the messages, whose height changes with each click
            header, body = layout.panel("housediffusion_palette")
            header.label(text="Click Adds")
            if body:
                type_buttons(body, options_of(context), "new_type_choice", 2)

        if root:
            self.draw_storeys(diagram_of(root))
        if root and (task := tasks.task_of(root)):
            progress_bar(layout, task.progress, task.stage, "housediffusion.cancel")
        else:
            self.draw_generate(context, root)
        if not setting_up:
            self.draw_messages(context, root)

    def draw_storeys(self, diagram: Diagram) -> None:
        used = storeys.in_use(diagram)
        if len(used) > 1:
            grid = self.layout.grid_flow(row_major=True, columns=min(len(used), 3), even_columns=True, align=True)
            for storey in used:
                text, shown = storeys.name_of(storey), storey == diagram.storey
                grid.operator("housediffusion.show_storey", text=text, depress=shown).storey = storey

    def draw_generate(self, context: Context, root: Object | None) -> None:
        row = self.layout.row()
        row.scale_y = 1.6
        row.operator("housediffusion.generate", icon="PLAY")
        problems = CHECKS.problems(root, as_document(diagram_of(root))) if root else []
        if root and problems:
            titles = naming.titles_in(diagram_of(root))
            for problem in problems[:3]:
                paragraph(self.layout, context, naming.reworded(problem["message"], titles), "ERROR", alert=True)
        elif reason := HOUSEDIFFUSION_OT_generate.why_not(context):
            paragraph(self.layout, context, reason, "INFO")

    def draw_messages(self, context: Context, root: Object | None) -> None:
        text, failed = tasks.notice_of(root) or ("", False)
        if text and text != CHECKS.trouble:
            box = self.layout.box()
            paragraph(box, context, text, "ERROR" if failed else "INFO", alert=failed, margin=BOXED)
            box.operator("housediffusion.dismiss")
        if CHECKS.trouble:
            box = self.layout.box()
            paragraph(box, context, CHECKS.trouble, "ERROR", alert=True, margin=BOXED)
            row = box.row(align=True)
            row.operator("housediffusion.restart_server", text="Try Again")
            row.operator("preferences.addon_show", text="Preferences").module = ADDON


class HOUSEDIFFUSION_PT_options(DiagramPanel):
    bl_label = "Options"
    bl_parent_id = "HOUSEDIFFUSION_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        root: Any = active_root(context)
        layout, diagram = self.layout, diagram_of(root)
        column = layout.column(align=True)
        column.prop(variants_of(root), "count")
        column.prop(variants_of(root), "seed")
        column = layout.column(align=True)
        column.prop(options_of(context), "watch")
        column.prop(options_of(context), "raw")
        column.prop(diagram, "beside_house")
        layout.operator("housediffusion.batch", text="Batch of Houses…", icon="MOD_ARRAY")


CLASSES = (
    HOUSEDIFFUSION_MT_templates,
    HOUSEDIFFUSION_MT_houses,
    HOUSEDIFFUSION_MT_files,
    HOUSEDIFFUSION_PT_main,
    HOUSEDIFFUSION_PT_options,
)
