"""The list of a house's variants."""

from typing import Any

from bpy.types import Context, UIList

from .. import house
from ..editor.document import as_document, fingerprint
from ..editor.properties import diagram_of, variants_of
from ..editor.variants import summary_of
from .widgets import SidebarPanel, paragraph


class HOUSEDIFFUSION_UL_variants(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, data: Any, variant: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        summary = summary_of(variant)
        split = layout.split(factor=0.38)
        split.label(text=summary.headline, icon="ERROR" if summary.remarks else "CHECKMARK")
        row = split.row(align=True)
        row.label(text=f"Seed {variant.seed} · no. {variant.rank}")
        row.prop(variant, "favourite", text="", icon="SOLO_ON" if variant.favourite else "SOLO_OFF", emboss=False)


class HOUSEDIFFUSION_PT_variants(SidebarPanel):
    bl_label = "Variants"
    bl_order = 10

    @classmethod
    def poll(cls, context: Context) -> bool:
        root = house.active_root(context)
        return bool(root and variants_of(root).plans)

    def draw(self, context: Context) -> None:
        root: Any = house.active_root(context)
        layout, variants = self.layout, variants_of(root)
        layout.template_list("HOUSEDIFFUSION_UL_variants", "", variants, "plans", variants, "choice", rows=2)
        row = layout.row(align=True)
        row.operator("housediffusion.more_variants", text="More", icon="FILE_REFRESH")
        row.operator("housediffusion.reuse_seed")
        row.operator("housediffusion.replay", text="", icon="PLAY")
        if variants.shown:
            for detail in summary_of(variants.shown).details[:6]:
                paragraph(layout, context, detail, "DOT")
            if variants.shown.asked != fingerprint(as_document(diagram_of(root))):
                paragraph(layout, context, "The diagram has changed since this plan was drawn.", "INFO")


CLASSES = (HOUSEDIFFUSION_UL_variants, HOUSEDIFFUSION_PT_variants)
