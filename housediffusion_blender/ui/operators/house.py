"""Exporting and rebuilding a house, and what the designer can do about their edits to it."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ...export.engines import ENGINES
from ...export.formats import FORMATS
from ...export.options import ExportOptions
from ...export.writing import export_house, file_stem
from ...scene import recovery
from ...scene.leaving import deleted_parts
from ...scene.roots import rebuild
from .base import LISTED, LISTED_UNRECORDED, UNSAVED, HouseOperator, Outcome, ReadingOperator, the_root

_MOST_NAMES = 3  # in one report
_ALL = -1


def _needs_house(root: Any) -> str:
    return "" if root and root.housediffusion_house.plan else "Generate a house first"


class WithExportOptions:
    """What the file browser offers beside the name."""

    meshes: EnumProperty(
        name="Meshes",
        items=[
            ("USUAL", "Usual", "Apart, but merged in an FBX for Unreal, which promises collision for only one mesh"),
            ("APART", "Apart", "Each floor, wall and frame is a mesh of its own"),
            ("MERGED", "Merged", "The fixed meshes are one, with one slot for each material"),
        ],
        options={"SKIP_SAVE"},
    )
    distance_version: BoolProperty(
        name="Version for Distance", description="Add one mesh of the outside alone", options={"SKIP_SAVE"}
    )
    interiors: BoolProperty(
        name="Interior", description="Without it, a shell with shut doors", default=True, options={"SKIP_SAVE"}
    )

    def export_options(self) -> ExportOptions:
        merge = None if self.meshes == "USUAL" else self.meshes == "MERGED"
        return ExportOptions(merge, self.distance_version, self.interiors)


class HOUSEDIFFUSION_OT_export_house(WithExportOptions, ReadingOperator):
    """Write the house as you see it, with the cutaway closed, in its engine's axes and units and with collision"""

    bl_idname = "housediffusion.export_house"
    bl_label = "Export House"
    bl_options = LISTED_UNRECORDED

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    suffix: StringProperty(default=".glb", options=UNSAVED)
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in FORMATS), options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def lacks(cls, root: Any) -> str:
        return _needs_house(root)

    def invoke(self, context: Any, _event: Any) -> Outcome:
        self.filepath = self.filepath or f"{file_stem(the_root(context))}{self.suffix}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: Any) -> bool:
        """Completes the name in the file browser, so that its warning about overwriting is about the right file."""
        path = Path(self.filepath)
        if path.suffix or not bpy.path.basename(self.filepath):
            return False
        self.filepath += self.suffix
        return True

    def run(self, context: Context) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        hidden = export_house(context, the_root(context), path, self.export_options())
        if not hidden:
            self.report({"INFO"}, f"Wrote {path}")
            return
        more = f" and {len(hidden) - _MOST_NAMES} more" if len(hidden) > _MOST_NAMES else ""
        self.report({"WARNING"}, f"Wrote {path.name} without what you hid: {', '.join(hidden[:_MOST_NAMES])}{more}")


class _PartsOperator(HouseOperator):
    """It changes a built house, and leaves Edit Mode to do so."""

    bl_options = LISTED
    modes = ("OBJECT", "EDIT_MESH")

    @classmethod
    def lacks(cls, root: Any) -> str:
        return _needs_house(root)


class _DiscardingOperator(_PartsOperator):
    def invoke(self, context: Any, event: Any) -> Outcome:
        return context.window_manager.invoke_confirm(self, event)


class HOUSEDIFFUSION_OT_choose_engine(_PartsOperator):
    """The engine that exports are for. It sets their axes, units and collision, and leaves the house's sizes alone"""

    bl_idname = "housediffusion.choose_engine"
    bl_label = "Engine"

    engine: EnumProperty(items=[(name, engine.label, engine.description) for name, engine in ENGINES.items()])

    def run(self, context: Context) -> None:
        root: Any = the_root(context)
        root.housediffusion_house.engine = self.engine


class HOUSEDIFFUSION_OT_rebuild_house(_PartsOperator):
    """Follow a changed kit or unit scale. Your edits stay"""

    bl_idname = "housediffusion.rebuild_house"
    bl_label = "Rebuild"

    def run(self, context: Context) -> None:
        rebuild(the_root(context))


class HOUSEDIFFUSION_OT_discard_house_edits(_DiscardingOperator):
    """Build the parts that you moved, reshaped or deleted afresh. Materials, modifiers and your own objects stay"""

    bl_idname = "housediffusion.discard_house_edits"
    bl_label = "Discard Edits"

    def run(self, context: Context) -> None:
        recovery.discard_edits(the_root(context))


class HOUSEDIFFUSION_OT_restore_parts(_PartsOperator):
    """Build what you deleted again, as it was"""

    bl_idname = "housediffusion.restore_parts"
    bl_label = "Restore"

    part: StringProperty(description="A deleted part's name; empty for all of them", options=UNSAVED)

    @classmethod
    def lacks(cls, root: Any) -> str:
        return _needs_house(root) or ("" if deleted_parts(root) else "No part has been deleted")

    def run(self, context: Context) -> None:
        recovery.restore_parts(the_root(context), [self.part] if self.part else None)


class _SetAsideOperator(_PartsOperator):
    index: IntProperty(description="An edit's place in the list; -1 for all", default=_ALL, options=UNSAVED)

    @classmethod
    def lacks(cls, root: Any) -> str:
        return _needs_house(root) or ("" if root.housediffusion_house.set_aside else "No edit is set aside")


class HOUSEDIFFUSION_OT_bring_back_edit(_SetAsideOperator):
    """Put this edit on the part as it is now, stretched to its size"""

    bl_idname = "housediffusion.bring_back_edit"
    bl_label = "Bring Back"

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.index == _ALL:
            return "Put the edits that were made in this plan on its parts as they are now, stretched to their sizes"
        return recovery.why_not_bring_back(the_root(context), properties.index) or str(cls.__doc__)

    def run(self, context: Context) -> None:
        root = the_root(context)
        recovery.bring_back(root, recovery.made_in_this_plan(root) if self.index == _ALL else [self.index])


class HOUSEDIFFUSION_OT_discard_set_aside(_DiscardingOperator, _SetAsideOperator):
    """Delete what is set aside, so that it never comes back"""

    bl_idname = "housediffusion.discard_set_aside"
    bl_label = "Discard"

    def run(self, context: Context) -> None:
        recovery.discard_set_aside(the_root(context), None if self.index == _ALL else self.index)


CLASSES = (
    HOUSEDIFFUSION_OT_export_house,
    HOUSEDIFFUSION_OT_choose_engine,
    HOUSEDIFFUSION_OT_rebuild_house,
    HOUSEDIFFUSION_OT_discard_house_edits,
    HOUSEDIFFUSION_OT_restore_parts,
    HOUSEDIFFUSION_OT_bring_back_edit,
    HOUSEDIFFUSION_OT_discard_set_aside,
)
