"""The list of a house's variants."""

from typing import Any

from bpy.types import Context, UIList

from ...editor.document import as_document, fingerprint
from ...editor.properties import diagram_of, options_of, variants_of
from ...editor.variants import caption_of, summary_of
from ...scene.roots import active_root
from ..operators.base import needs_plan
from .widgets import SidebarPanel, paragraph


class HOUSEDIFFUSION_UL_variants(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, data: Any, variant: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        summary = summary_of(variant)
        split = layout.split(factor=0.38)
        split.label(text=summary.headline, icon="ERROR" if summary.remarks else "CHECKMARK")
        row = split.row(align=True)
        row.label(text=caption_of(variant))
        row.prop(variant, "favourite", text="", icon="SOLO_ON" if variant.favourite else "SOLO_OFF", emboss=False)


class HOUSEDIFFUSION_PT_variants(SidebarPanel):
    bl_label = "Variants"
    bl_order = 10

    @classmethod
    def poll(cls, context: Context) -> bool:
        root = active_root(context)
        return bool(root and variants_of(root).plans)

    def draw(self, context: Context) -> None:
        root: Any = active_root(context)
        layout, variants = self.layout, variants_of(root)
        layout.template_list("HOUSEDIFFUSION_UL_variants", "", variants, "plans", variants, "choice", rows=2)
        row = layout.row(align=True)
        row.operator("housediffusion.more_variants", text="More", icon="FILE_REFRESH")
        reuse = row.row(align=True)
        reuse.enabled = not (variants.shown and variants.shown.origin)
        reuse.operator("housediffusion.reuse_seed")
        row.operator("housediffusion.replay", text="", icon="PLAY")
        row = layout.row(align=True)
        row.operator("housediffusion.more_like_this")
        row.prop(variants, "strength")
        if variants.shown:
            for detail in summary_of(variants.shown).details[:6]:
                paragraph(layout, context, detail, "DOT")
            if variants.shown.asked != fingerprint(as_document(diagram_of(root))):
                paragraph(layout, context, "The diagram has changed since this plan was drawn.", "INFO")


class HOUSEDIFFUSION_PT_refine(SidebarPanel):
    bl_label = "Refine"
    bl_order = 15

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not needs_plan(active_root(context))

    def draw(self, context: Context) -> None:
        layout = self.layout
        paragraph(layout, context, "On the house, click a room to lock it, or drag a wall or a door.")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator("housediffusion.toggle_locks", text="Lock Selected")
        grid.operator("housediffusion.unlock_all")
        grid.operator("housediffusion.reroll")
        grid.operator("housediffusion.fit_new_rooms")
        layout.prop(options_of(context), "live", text="Live: Follow the Bubbles")


CLASSES = (HOUSEDIFFUSION_UL_variants, HOUSEDIFFUSION_PT_variants, HOUSEDIFFUSION_PT_refine)
