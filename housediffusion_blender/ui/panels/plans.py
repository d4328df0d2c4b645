"""The second step: generating, choosing among the variants, and refining one."""

from typing import Any

from bpy.types import Context, Object, UIList

from ...editor import locks, naming, tasks
from ...editor.checks import CHECKS, Verdict
from ...editor.connection import ADDON
from ...editor.document import as_document, fingerprint
from ...editor.properties import diagram_of, options_of, variants_of
from ...editor.summaries import caption_of, in_order, summary_of, summary_of_house
from ...editor.units import in_designers_words
from ...editor.upkeep import UPKEEP
from ...scene.roots import active_root, why_read_only
from ..operators.base import needs_plan
from ..operators.generating import HOUSEDIFFUSION_OT_generate
from .server import needs_set_up
from .widgets import BOXED, DiagramPanel, SidebarPanel, paragraph, progress_bar

MOST_PROBLEMS = 3  # that are shown at once, like the next
MOST_DETAILS = 6


class HOUSEDIFFUSION_UL_variants(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, data: Any, variant: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        summary = summary_of(variant)
        split = layout.split(factor=0.4)
        icon = "CANCEL" if summary.misses else "ERROR" if summary.remarks else "CHECKMARK"
        split.label(text=summary.headline, icon=icon)
        row = split.row(align=True)
        row.alert = bool(summary.misses)
        row.label(text=f"Misses {summary.misses[0].words}" if summary.misses else caption_of(variant), translate=False)
        row.prop(variant, "favourite", text="", icon="SOLO_ON" if variant.favourite else "SOLO_OFF", emboss=False)

    def filter_items(self, context: Context, variants: Any, collection: Any) -> Any:
        order = in_order(variants)
        return [], [order.index(place) for place in range(len(order))]


class HOUSEDIFFUSION_PT_plans(SidebarPanel):
    bl_label = "Plans"
    bl_order = 20

    def draw(self, context: Context) -> None:
        root = active_root(context)
        if root and (task := tasks.task_of(root)):
            progress_bar(self.layout, task.progress, task.stage, "housediffusion.cancel")
        else:
            row = self.layout.row()
            row.scale_y = 1.6
            row.operator("housediffusion.generate", icon="PLAY")
            self._draw_verdict(context, root)
        if not (UPKEEP.running or needs_set_up()):
            self._draw_messages(context, root)
        if root and variants_of(root).plans:
            self._draw_more(context, root)

    def _draw_verdict(self, context: Context, root: Any) -> None:
        if root and why_read_only(root):  # the first panel says so
            return
        verdict = CHECKS.verdict(root, as_document(diagram_of(root))) if root else Verdict()
        for problem in verdict.problems[:MOST_PROBLEMS]:
            paragraph(self.layout, context, in_designers_words(problem["message"], root), "ERROR", alert=True)
        if not verdict.problems and (reason := HOUSEDIFFUSION_OT_generate.why_not(context)):
            paragraph(self.layout, context, reason, "INFO")
        for trap in verdict.traps[:MOST_PROBLEMS]:
            paragraph(self.layout, context, in_designers_words(trap["message"], root), "KEY_HLT")
        for note in verdict.notes[:MOST_PROBLEMS]:
            paragraph(self.layout, context, in_designers_words(note["message"], root), "INFO")

    def _draw_messages(self, context: Context, root: Object | None) -> None:
        notice = tasks.notice_of(root)
        if notice and notice.text != CHECKS.trouble:
            box = self.layout.box()
            paragraph(box, context, notice.text, "ERROR" if notice.failed else "INFO", notice.failed, BOXED)
            box.operator("housediffusion.dismiss")
        if CHECKS.trouble:
            box = self.layout.box()
            paragraph(box, context, CHECKS.trouble, "ERROR", alert=True, margin=BOXED)
            row = box.row(align=True)
            row.operator("housediffusion.restart_server", text="Try Again")
            row.operator("preferences.addon_show", text="Preferences").module = ADDON

    def _draw_more(self, context: Context, root: Object) -> None:
        variants = variants_of(root)
        row = self.layout.row(align=True)
        row.operator("housediffusion.more_variants", text="More", icon="FILE_REFRESH")
        row.operator("housediffusion.more_like_this")
        if variants.shown and (misses := summary_of(variants.shown).misses):
            box = self.layout.box()
            box.label(text="This plan misses a control", icon="CANCEL")
            for miss in misses[:MOST_DETAILS]:
                paragraph(box, context, miss.sentence, alert=True, margin=BOXED)
        if variants.shown and variants.shown.asked != fingerprint(as_document(diagram_of(root))):
            paragraph(self.layout, context, "The diagram has changed since this plan was drawn.", "INFO")


class HOUSEDIFFUSION_PT_variants(SidebarPanel):
    """What the cards in the viewport show, with their remarks in full."""

    bl_label = "Variants"
    bl_parent_id = "HOUSEDIFFUSION_PT_plans"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        root = active_root(context)
        return bool(root and variants_of(root).plans)

    def draw(self, context: Context) -> None:
        layout = self.layout
        root: Any = active_root(context)
        variants = variants_of(root)
        layout.template_list("HOUSEDIFFUSION_UL_variants", "", variants, "plans", variants, "choice", rows=2)
        row = layout.row(align=True)
        reuse = row.row(align=True)
        reuse.enabled = not (variants.shown and variants.shown.origin)
        reuse.operator("housediffusion.reuse_seed")
        row.operator("housediffusion.replay", icon="PLAY")
        for detail in summary_of(variants.shown).details[:MOST_DETAILS] if variants.shown else []:
            paragraph(layout, context, detail, "DOT")


class HOUSEDIFFUSION_PT_figures(SidebarPanel):
    bl_label = "Figures"
    bl_parent_id = "HOUSEDIFFUSION_PT_plans"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not needs_plan(active_root(context))

    def draw(self, context: Context) -> None:
        root: Any = active_root(context)
        summary = summary_of_house(root)
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for words in summary.figure_words if summary else ():
            grid.label(text=words, translate=False)
        self.layout.prop(options_of(context), "figures")
        variants = variants_of(root)
        row = self.layout.row(align=True)
        row.prop(variants, "sort_choice")
        row.prop(variants, "least_first", text="", icon="SORT_ASC" if variants.least_first else "SORT_DESC")


class HOUSEDIFFUSION_PT_refine(SidebarPanel):
    bl_label = "Refine"
    bl_parent_id = "HOUSEDIFFUSION_PT_plans"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not needs_plan(active_root(context))

    def draw(self, context: Context) -> None:
        layout = self.layout
        root: Any = active_root(context)
        if elsewhere := locks.held_elsewhere(root):
            titles = naming.titles_in(diagram_of(root))
            names = ", ".join(titles[name] for name in elsewhere)
            paragraph(layout, context, f"Locked as in another variant: {names}.", "LOCKED")
        else:
            paragraph(layout, context, "On the house, click a room to lock it, or drag a wall or a door.")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator("housediffusion.toggle_locks", text="Lock Selected")
        grid.operator("housediffusion.unlock_all")
        grid.operator("housediffusion.reroll")
        grid.operator("housediffusion.fit_new_rooms")


class HOUSEDIFFUSION_PT_options(DiagramPanel):
    bl_label = "Options"
    bl_parent_id = "HOUSEDIFFUSION_PT_plans"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        root: Any = active_root(context)
        column = layout.column(align=True)
        column.prop(variants_of(root), "count")
        column.prop(variants_of(root), "seed")
        column.prop(variants_of(root), "strength")
        column = layout.column(align=True)
        column.prop(options_of(context), "live", text="Live: Follow the Bubbles")
        column.prop(options_of(context), "watch")
        column.prop(options_of(context), "raw")
        column.prop(diagram_of(root), "beside_house")
        layout.operator("housediffusion.batch", text="Batch of Houses…", icon="MOD_ARRAY")


CLASSES = (
    HOUSEDIFFUSION_UL_variants,
    HOUSEDIFFUSION_PT_plans,
    HOUSEDIFFUSION_PT_variants,
    HOUSEDIFFUSION_PT_figures,
    HOUSEDIFFUSION_PT_refine,
    HOUSEDIFFUSION_PT_options,
)
