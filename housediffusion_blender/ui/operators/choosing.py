"""Choosing among a house's variants."""

import json
from functools import partial
from typing import Any

from bpy.props import IntProperty
from bpy.types import Context, Object

from ...client.steps import Failure
from ...editor import playback, summaries, variants
from ...editor.properties import Variant, item_at, variants_of
from ...scene.roots import active_root
from .base import (
    UNRECORDED,
    UNSAVED,
    HouseOperator,
    needs_rest,
    the_root,
)


class VariantOperator(HouseOperator):
    index: IntProperty(description="Which variant; -1 for the one on show", default=-1, options=UNSAVED)

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and variants_of(root).plans else "Generate a floorplan first"

    def variant(self, context: Context) -> Variant:
        """The one that `index` means."""
        found = variants_of(the_root(context))
        variant = found.shown if self.index == -1 else item_at(found.plans, self.index)
        if variant is None:
            raise Failure(f"There is no variant {self.index}: the house has {len(found.plans)}, counted from 0.")
        return variant


class HOUSEDIFFUSION_OT_show_variant(VariantOperator):
    bl_idname = "housediffusion.show_variant"
    bl_label = "Show Variant"

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        root = active_root(context)
        variant = root and item_at(variants_of(root).plans, properties.index)
        summary = variant and summaries.summary_of(variant)
        details = [*(miss.sentence for miss in summary.misses), *summary.details] if summary else []
        return "\n".join(line.rstrip(".") for line in ["Swap the house for this variant", *details])

    def run(self, context: Context) -> None:
        root = the_root(context)
        variants.show(root, variants_of(root).plans.find(self.variant(context).name))


class HOUSEDIFFUSION_OT_toggle_favourite(VariantOperator):
    """Keep this variant when new ones are drawn"""

    bl_idname = "housediffusion.toggle_favourite"
    bl_label = "Favourite"

    def run(self, context: Context) -> None:
        variant = self.variant(context)
        variant.favourite = not variant.favourite


class HOUSEDIFFUSION_OT_reuse_seed(VariantOperator):
    """Put back the seed and the number of variants that drew this one"""

    bl_idname = "housediffusion.reuse_seed"
    bl_label = "Reuse Seed"

    def run(self, context: Context) -> None:
        settings = variants_of(the_root(context))
        variant = self.variant(context)
        if variant.origin:
            raise Failure("This variant came from another plan, so a seed alone does not draw it again.")
        settings.seed = variant.seed
        settings.count = variant.count


class HOUSEDIFFUSION_OT_replay(VariantOperator):
    """Play the denoising that drew the variant on show"""

    bl_idname = "housediffusion.replay"
    bl_label = "Replay"
    bl_options = UNRECORDED

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        shown = root and variants_of(root).shown
        return needs_rest(root) if shown and shown.trace_json else "Generate with Watch Denoising on first"

    def run(self, context: Context) -> None:
        variant = self.variant(context)
        plan = summaries.summary_of(variant).plan
        if frames := json.loads(variant.trace_json or "[]"):
            self.launch(the_root(context), partial(playback.play, plan=plan, frames=frames))


CLASSES = (
    HOUSEDIFFUSION_OT_show_variant,
    HOUSEDIFFUSION_OT_toggle_favourite,
    HOUSEDIFFUSION_OT_reuse_seed,
    HOUSEDIFFUSION_OT_replay,
)
