"""Drawing plans."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from ...client.steps import Failure
from ...editor import locks, summaries, tasks, variants, work
from ...editor.checks import CHECKS
from ...editor.document import as_document
from ...editor.properties import diagram_of, options_of, variants_of
from ...editor.units import in_designers_words
from ...export import batch
from ...scene.roots import active_root, plan_of
from ..viewport.framing import frame_later
from .base import (
    LISTED_UNRECORDED,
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
        return in_designers_words(problems[0]["message"], root) if problems else ""

    def generate(self, context: Context, keep_shown: bool = False, origin: str = "", **changes: Any) -> None:
        """`changes` go into the request."""
        root = the_root(context)
        options = options_of(context)
        request = work.request_for(root, raw=options.raw, trace=options.watch, **changes)
        then = frame_later(context, only_if_cut_off=bool(variants_of(root).plans))
        self.launch(root, partial(work.generate, request=request, keep_shown=keep_shown, origin=origin, then=then))

    def generate_anew(self, context: Context, **options: Any) -> None:
        """With a seed that has not been used."""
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
        strength = round(variants_of(root).strength, 4)
        self.generate_anew(context, keep_shown=True, origin=summaries.LIKE, like=plan_of(root), strength=strength)


class HOUSEDIFFUSION_OT_reroll(JobOperator):
    """Draw the rooms that are not locked again, with the next seed"""

    bl_idname = "housediffusion.reroll"
    bl_label = "Re-roll the Rest"

    @classmethod
    def lacks(cls, root: Any) -> str:
        if reason := super().lacks(root):
            return reason
        if all(room.polygon_json for room in diagram_of(root).rooms):
            return "Unlock a room first"
        return "" if locks.locked_by_hand(root) else "Click a room of the house to lock it"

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
        has_new_rooms = len(locks.built_polygons(root)) < len(diagram_of(root).rooms)
        return "" if has_new_rooms else "Add a room to the diagram first"

    def run(self, context: Context) -> None:
        self.generate_anew(context, origin=summaries.FITTED, diagram=locks.with_built_rooms_locked(the_root(context)))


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
            make = work.add_to_street
            where = "along a street"
        elif self.folder and (bpy.data.filepath or not self.folder.startswith("//")):
            folder = Path(bpy.path.abspath(self.folder))
            make = partial(batch.write_files, bpy.context, folder=folder, extension=self.output)
            where = f"in {folder}"
        else:
            raise Failure("Choose a folder for the files.")
        root = the_root(context)
        request = work.request_for(root, count=self.count, seed=variants.unused_seed(root), closest=False)
        self.launch(root, partial(work.make_batch, request=request, make=make, where=where))


class HOUSEDIFFUSION_OT_cancel(ReadingOperator):
    """Stop. The diagram, the house and any houses already made stay"""

    bl_idname = "housediffusion.cancel"
    bl_label = "Cancel"

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if needs_rest(root) else "Nothing is running"

    def run(self, context: Context) -> None:
        if task := tasks.task_of(the_root(context)):
            task.stop()


class HOUSEDIFFUSION_OT_dismiss(ReadingOperator):
    """Hide this message"""

    bl_idname = "housediffusion.dismiss"
    bl_label = "Dismiss"

    def run(self, context: Context) -> None:
        tasks.dismiss_notice(active_root(context))


CLASSES = (
    HOUSEDIFFUSION_OT_generate,
    HOUSEDIFFUSION_OT_more_variants,
    HOUSEDIFFUSION_OT_more_like_this,
    HOUSEDIFFUSION_OT_reroll,
    HOUSEDIFFUSION_OT_fit_new_rooms,
    HOUSEDIFFUSION_OT_batch,
    HOUSEDIFFUSION_OT_cancel,
    HOUSEDIFFUSION_OT_dismiss,
)
