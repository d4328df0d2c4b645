"""Making streets, and working on their buildings."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context
from bpy_extras.io_utils import ImportHelper

from ...editor import tasks
from ...editor.streets import settings, work
from ...editor.streets.building import order_for
from ...editor.streets.laying_out import read_site
from ...scene.plots import has_building
from ..viewport.framing import frame, frame_points_later
from .base import LISTED, LISTED_UNRECORDED, UNRECORDED, HouseOperator, needs_rest, the_root

ANY_KIND = "any"
_kind_items: dict[tuple[str, str], tuple[str, str, str]] = {}  # Blender needs their texts to stay in memory


def kind_items(context: Any) -> list[tuple[str, str, str]]:
    """The scene's kinds, for a menu."""
    kinds = settings.kinds_in((context or bpy.context).scene).values()
    return [_kind_items.setdefault((kind.name, kind.label), (kind.name, kind.label, "")) for kind in kinds]


class StreetOperator(HouseOperator):
    """It works on the scene, whichever house is active."""

    bl_options = LISTED_UNRECORDED  # the task records the undo step

    @classmethod
    def why_not(cls, context: Context) -> str:
        if context.mode not in cls.modes:
            return "Switch to Object Mode"
        return needs_rest(context.scene) or cls.lacks_in(context)  # type: ignore[arg-type]

    @classmethod
    def lacks_in(cls, context: Any) -> str:
        """What must be selected first."""
        return ""


class HOUSEDIFFUSION_OT_make_street(StreetOperator):
    """Put buildings along the selected curves, or on the selected faces. With nothing selected, make a road too"""

    bl_idname = "housediffusion.make_street"
    bl_label = "Make Street"
    modes = ("OBJECT", "EDIT_MESH", "EDIT_CURVE")

    def run(self, context: Any) -> None:
        brief = settings.brief_of(context.scene)
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        site = read_site(context)
        then = frame_points_later(context)
        self.launch(context.scene, partial(work.make_street, site=site, brief=brief, then=then))


class HOUSEDIFFUSION_OT_reroll_buildings(StreetOperator):
    """Put another building on each selected plot"""

    bl_idname = "housediffusion.reroll_buildings"
    bl_label = "Re-roll Buildings"
    kind: EnumProperty(
        name="Kind",
        items=lambda _, context: [(ANY_KIND, "Any of the Mix", ""), *kind_items(context)],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def lacks_in(cls, context: Any) -> str:
        return "" if any(map(work.can_be_built_on, context.selected_objects)) else "Select a building of a street"

    def run(self, context: Any) -> None:
        kind = "" if self.kind == ANY_KIND else self.kind
        orders = [order_for(obj, True, kind) for obj in filter(work.can_be_built_on, context.selected_objects)]
        self.launch(context.scene, partial(work.build_on, brief=settings.brief_of(context.scene), orders=orders))


class HOUSEDIFFUSION_OT_fill_plots(StreetOperator):
    """Try again on each plot that has no building, with the present mix"""

    bl_idname = "housediffusion.fill_plots"
    bl_label = "Fill Empty Plots"

    @classmethod
    def lacks_in(cls, context: Any) -> str:
        return "" if any(map(work.can_be_built_on, work.empty_plots(context.scene))) else "No plot can be filled"

    def run(self, context: Any) -> None:
        orders = [order_for(obj) for obj in filter(work.can_be_built_on, work.empty_plots(context.scene))]
        self.launch(context.scene, partial(work.build_on, brief=settings.brief_of(context.scene), orders=orders))


class HOUSEDIFFUSION_OT_open_building(StreetOperator):
    """Turn the active building into a house of its own, with its diagram, settings, parts and lights"""

    bl_idname = "housediffusion.open_building"
    bl_label = "Open as House"
    bl_options = LISTED

    @classmethod
    def lacks_in(cls, context: Any) -> str:
        obj = context.active_object
        return "" if work.can_be_built_on(obj) and has_building(obj) else "Select a building of a street"

    def run(self, context: Any) -> None:
        if notice := work.open_as_house(context, context.active_object):
            self.report({"WARNING"}, notice)
        context.view_layer.update()
        frame(context, the_root(context), only_if_cut_off=True)


class HOUSEDIFFUSION_OT_select_empty_plots(StreetOperator):
    """Select the plots that have no building"""

    bl_idname = "housediffusion.select_empty_plots"
    bl_label = "Select Empty Plots"
    bl_options = LISTED

    def run(self, context: Any) -> None:
        bpy.ops.object.select_all(action="DESELECT")
        for obj in work.empty_plots(context.scene):
            if obj.visible_get():
                obj.select_set(True)
                context.view_layer.objects.active = obj


class HOUSEDIFFUSION_OT_cancel_street(HouseOperator):
    """Stop. The buildings that are made stay, and Fill Empty Plots goes on from there"""

    bl_idname = "housediffusion.cancel_street"
    bl_label = "Cancel"
    bl_options = UNRECORDED

    @classmethod
    def why_not(cls, context: Any) -> str:
        return "" if tasks.task_of(context.scene) or tasks.notice_of(context.scene) else "Nothing is running"

    def run(self, context: Any) -> None:
        if task := tasks.task_of(context.scene):
            task.stop()
        tasks.dismiss_notice(context.scene)


class HOUSEDIFFUSION_OT_add_to_mix(StreetOperator, ImportHelper):  # type: ignore[misc]
    """Add a kind of building, or a style, from a file of your own. It is kept in this .blend"""

    bl_idname = "housediffusion.add_to_mix"
    bl_label = "Add to the Mix"
    bl_options = LISTED
    filename_ext = ".json"
    filepath: StringProperty(name="File Path", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    what: EnumProperty(name="Add", items=[("kind", "Kind", ""), ("style", "Style", "")])

    def run(self, context: Context) -> None:
        add = settings.add_kind if self.what == "kind" else settings.add_style
        self.report({"INFO"}, f"Added {add(context.scene, Path(bpy.path.abspath(self.filepath)))}")


CLASSES = (
    HOUSEDIFFUSION_OT_make_street,
    HOUSEDIFFUSION_OT_reroll_buildings,
    HOUSEDIFFUSION_OT_fill_plots,
    HOUSEDIFFUSION_OT_open_building,
    HOUSEDIFFUSION_OT_select_empty_plots,
    HOUSEDIFFUSION_OT_cancel_street,
    HOUSEDIFFUSION_OT_add_to_mix,
)
