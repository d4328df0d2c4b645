"""Making a street, and working on its buildings."""

from typing import Any

from bpy.types import Context

from ...editor import tasks
from ...editor.streets.laying_out import selected_sources
from ...editor.streets.settings import CUSTOM, street_settings
from ...editor.streets.work import empty_plots
from ...scene.plots import has_building, is_plot, plot_record, streets_in
from .widgets import BOXED, SidebarPanel, paragraph, progress_bar, property_column


class HOUSEDIFFUSION_PT_street(SidebarPanel):
    bl_label = "Street"
    bl_order = 90

    def draw(self, context: Any) -> None:
        layout, scene = self.layout, context.scene
        row = layout.row(align=True)
        row.prop(street_settings(scene), "settlement", text="")
        row.prop(street_settings(scene), "seed")
        if task := tasks.task_of(scene):
            progress_bar(layout, task.progress, task.stage, "housediffusion.cancel_street")
            return
        row = layout.row()
        row.scale_y = 1.6
        row.operator("housediffusion.make_street", icon="PLAY")
        paragraph(layout, context, _what_it_would_use(context), "INFO")
        if notice := tasks.notice_of(scene):
            row = layout.box().row()
            paragraph(row, context, notice.text, alert=notice.failed, margin=BOXED)
            row.operator("housediffusion.cancel_street", text="", icon="X", emboss=False)
        if is_plot(context.active_object):
            self._draw_plot(context, context.active_object)
        if empty := empty_plots(scene):
            row = layout.row(align=True)
            row.operator("housediffusion.fill_plots", text=f"Fill Empty Plots ({len(empty)})")
            row.operator("housediffusion.select_empty_plots", text="", icon="RESTRICT_SELECT_OFF")
        if streets_in(scene):
            row = layout.row(align=True)
            row.operator("housediffusion.export_street", text="Export…", icon="EXPORT")
            row.operator("housediffusion.play_street", text="Play in Godot", icon="PLAY")

    def _draw_plot(self, context: Context, obj: Any) -> None:
        box = self.layout.box()
        if has_building(obj):
            box.label(text=obj.name, icon="HOME", translate=False)
        else:
            paragraph(box, context, plot_record(obj).problem, "ERROR", alert=True, margin=BOXED)
        row = box.row(align=True)
        row.operator("housediffusion.reroll_buildings", text="Re-roll", icon="FILE_REFRESH")
        row.operator_menu_enum("housediffusion.reroll_buildings", "kind", text="As")
        if has_building(obj):
            box.operator("housediffusion.open_building", icon="GREASEPENCIL")
            box.prop(obj.housediffusion_plot, "enterable")


class HOUSEDIFFUSION_PT_street_mix(SidebarPanel):
    bl_label = "Kinds and Styles"
    bl_parent_id = "HOUSEDIFFUSION_PT_street"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return street_settings(context.scene).settlement == CUSTOM

    def draw(self, context: Context) -> None:
        street = street_settings(context.scene)
        for what, entries in (("kind", street.kinds), ("style", street.styles)):
            column = self.layout.column(align=True)
            for entry in entries:
                column.prop(entry, "weight", text=entry.label, slider=True, translate=False)
            column.operator("housediffusion.add_to_mix", text=f"Add a {what.title()}…", icon="ADD").what = what
        if not any(entry.weight for entry in street.styles):
            paragraph(self.layout, context, "Each building gets a style that suits its kind.", "INFO")


class HOUSEDIFFUSION_PT_street_settings(SidebarPanel):
    bl_label = "Plots and Buildings"
    bl_parent_id = "HOUSEDIFFUSION_PT_street"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        groups = (
            ("ground", "faces", "sides"),
            ("road_width", "setback", "gap", "terraced", "surface"),
            ("preset", "look", "furnish", "prop_collection"),
        )
        for names in groups:
            column = property_column(self.layout)
            for name in names:
                column.prop(street_settings(context.scene), name)


def _what_it_would_use(context: Context) -> str:
    curves, meshes = selected_sources(context)
    if meshes:
        return "On the selected faces, facing the curve." if curves else "On the selected faces."
    return "Along the selected curve." if curves else "Along a new road. Or select a curve, or faces."


CLASSES = (HOUSEDIFFUSION_PT_street, HOUSEDIFFUSION_PT_street_mix, HOUSEDIFFUSION_PT_street_settings)
