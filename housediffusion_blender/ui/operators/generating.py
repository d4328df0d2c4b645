"""Drawing plans, and choosing among them."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from ...client.steps import Failure
from ...editor import locks, naming, playback, tasks, variants, work
from ...editor.checks import CHECKS
from ...editor.document import as_document
from ...editor.properties import Variant, diagram_of, item_at, options_of, variants_of
from ...export import batch
from ...scene.roots import active_root, plan_of
from ..viewport.framing import frame_later
from .base import (
    LISTED_UNRECORDED,
    UNRECORDED,
    UNSAVED,
    HouseOperator,
    Outcome,
    ReadingOperator,
    needs_plan,
    needs_rest,
    needs_rooms,
    the_root,
)


class JobOperator(HouseOperator):
    bl_options = LISTED_UNRECORDED  # the task records the undo step, when it has its plans

    @classmethod
    def lacks(cls, root: Any) -> str:
        if reason := needs_rooms(root) or needs_rest(root):
            return reason
        problems = CHECKS.known_problems(as_document(diagram_of(root)))
        return naming.reworded(problems[0]["message"], naming.titles_in(diagram_of(root))) if problems else ""

    def generate(self, context: Context, keep_shown: bool = False, origin: str = "", **changes: Any) -> None:
        root, options = the_root(context), options_of(context)
        request = work.request_for(root, raw=options.raw, trace=options.watch, **changes)
        then = frame_later(context, only_if_cut_off=bool(variants_of(root).plans))
        self.launch(root, partial(work.generate, request=request, keep_shown=keep_shown, origin=origin, then=then))

    def generate_anew(self, context: Context, **options: Any) -> None:
        self.generate(context, seed=variants.unused_seed(the_root(context)), **options)


class HOUSEDIFFUSION_OT_generate(JobOperator):
    """Draw floor plans for the diagram and build the best. Favourites, and whatever you added or edited, stay"""

    bl_idname = "housediffusion.generate"
    bl_label = "Generate Floorplan"

    def run(self, context: Context) -> None:
        self.generate(context)


class HOUSEDIFFUSION_OT_more_variants(JobOperator):
    """Draw new variants with the next seed. Favourites and the variant on show stay"""

    bl_idname = "housediffusion.more_variants"
    bl_label = "More Variants"

    def run(self, context: Context) -> None:
        self.generate_anew(context, keep_shown=True)


class HOUSEDIFFUSION_OT_more_like_this(JobOperator):
    """Draw new variants that start from the plan on show, which stays"""

    bl_idname = "housediffusion.more_like_this"
    bl_label = "More Like This"

    @classmethod
    def lacks(cls, root: Any) -> str:
        return needs_plan(root) or super().lacks(root)

    def run(self, context: Context) -> None:
        root = the_root(context)
        like, strength = plan_of(root), round(variants_of(root).strength, 4)
        self.generate_anew(context, keep_shown=True, origin=variants.LIKE, like=like, strength=strength)


class HOUSEDIFFUSION_OT_reroll(JobOperator):
    """Draw the rooms that are not locked again, with the next seed"""

    bl_idname = "housediffusion.reroll"
    bl_label = "Re-roll the Rest"

    @classmethod
    def lacks(cls, root: Any) -> str:
        if reason := super().lacks(root):
            return reason
        locked = [bool(room.polygon_json) for room in diagram_of(root).rooms]
        return "Unlock a room first" if all(locked) else "" if any(locked) else "Click a room of the house to lock it"

    def run(self, context: Context) -> None:
        self.generate_anew(context)


class HOUSEDIFFUSION_OT_fit_new_rooms(JobOperator):
    """Draw only the rooms that the house does not have yet. The others stay where they are"""

    bl_idname = "housediffusion.fit_new_rooms"
    bl_label = "Fit New Rooms"

    @classmethod
    def lacks(cls, root: Any) -> str:
        if reason := needs_plan(root) or super().lacks(root):
            return reason
        return (
            "" if len(locks.built_polygons(root)) < len(diagram_of(root).rooms) else "Add a room to the diagram first"
        )

    def run(self, context: Context) -> None:
        self.generate_anew(context, origin=variants.FITTED, diagram=locks.with_built_rooms_locked(the_root(context)))


class HOUSEDIFFUSION_OT_batch(JobOperator):
    """Make many different houses from this diagram, along a street or as files"""

    bl_idname = "housediffusion.batch"
    bl_label = "Batch of Houses"
    count: IntProperty(name="Houses", default=8, min=1, max=64)
    output: EnumProperty(
        name="Output",
        items=[
            ("STREET", "Street", "Lay the houses out along a street, in this scene"),
            *((suffix.upper(), f".{suffix}", "Write one file for each house") for suffix in ("glb", "fbx", "obj")),
        ],
    )
    folder: StringProperty(name="Folder", subtype="DIR_PATH")

    def invoke(self, context: Any, event: Any) -> Outcome:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Generate")

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.prop(self, "count")
        layout.row().prop(self, "output", expand=True)
        if self.output != "STREET":
            layout.prop(self, "folder")

    def run(self, context: Context) -> None:
        make: Any
        if self.output == "STREET":
            make, where = work.add_to_street, "along a street"
        elif self.folder and (bpy.data.filepath or not self.folder.startswith("//")):
            folder = Path(bpy.path.abspath(self.folder))
            make, where = partial(batch.write_files, bpy.context, folder=folder, extension=self.output), f"in {folder}"
        else:
            raise Failure("Choose a folder for the files.")
        root = the_root(context)
        self.launch(
            root,
            partial(
                work.make_batch,
                request=work.request_for(root, count=self.count, seed=variants.unused_seed(root)),
                make=make,
                where=where,
            ),
        )


class HOUSEDIFFUSION_OT_cancel(ReadingOperator):
    """Stop. The diagram, the house and any houses already made stay"""

    bl_idname = "housediffusion.cancel"
    bl_label = "Cancel"

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if needs_rest(root) else "Nothing is running"

    def run(self, context: Context) -> None:
        if task := tasks.task_of(the_root(context)):
            task.cancel()
            if task.has_changed_scene:
                task.record_undo_step()


class HOUSEDIFFUSION_OT_dismiss(ReadingOperator):
    """Hide this message"""

    bl_idname = "housediffusion.dismiss"
    bl_label = "Dismiss"

    def run(self, context: Context) -> None:
        tasks.dismiss_notice(active_root(context))


class VariantOperator(HouseOperator):
    index: IntProperty(description="Which variant; -1 for the one on show", default=-1, options=UNSAVED)

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and variants_of(root).plans else "Generate a floorplan first"

    def variant(self, context: Context) -> Variant:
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
        details = variants.summary_of(variant).details if variant else []
        return "\n".join(line.rstrip(".") for line in ["Swap the house for this variant", *details])

    def run(self, context: Context) -> None:
        root = the_root(context)
        variants.show(root, variants_of(root).plans.find(self.variant(context).name))


class HOUSEDIFFUSION_OT_toggle_favourite(VariantOperator):
    """Keep this variant when new ones are drawn"""

    bl_idname = "housediffusion.toggle_favourite"
    bl_label = "Favourite"

    def run(self, context: Context) -> None:
        self.variant(context).favourite ^= True


class HOUSEDIFFUSION_OT_reuse_seed(VariantOperator):
    """Put back the seed and the number of variants that drew this one"""

    bl_idname = "housediffusion.reuse_seed"
    bl_label = "Reuse Seed"

    def run(self, context: Context) -> None:
        settings, variant = variants_of(the_root(context)), self.variant(context)
        if variant.origin:
            raise Failure("This variant came from another plan, so a seed alone does not draw it again.")
        settings.seed, settings.count = variant.seed, variant.count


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
        plan, frames = variants.summary_of(variant).plan, json.loads(variant.trace_json or "[]")
        if frames:
            self.launch(the_root(context), partial(playback.play, plan=plan, frames=frames))


CLASSES = (
    HOUSEDIFFUSION_OT_generate,
    HOUSEDIFFUSION_OT_more_variants,
    HOUSEDIFFUSION_OT_more_like_this,
    HOUSEDIFFUSION_OT_reroll,
    HOUSEDIFFUSION_OT_fit_new_rooms,
    HOUSEDIFFUSION_OT_batch,
    HOUSEDIFFUSION_OT_cancel,
    HOUSEDIFFUSION_OT_dismiss,
    HOUSEDIFFUSION_OT_show_variant,
    HOUSEDIFFUSION_OT_toggle_favourite,
    HOUSEDIFFUSION_OT_reuse_seed,
    HOUSEDIFFUSION_OT_replay,
)
