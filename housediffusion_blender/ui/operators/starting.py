"""Starting a house, and choosing among those in the scene."""

from itertools import compress
from typing import Any

import bpy
from bpy.props import BoolVectorProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ...catalog.templates import TEMPLATES
from ...client.steps import Failure, Json, finish
from ...editor import footprint, ground, homes, importing
from ...editor.arrange import arrange
from ...editor.properties import diagram_of
from ...editor.tasks import dismiss_notice
from ...scene.records import is_root
from ...scene.roots import new_root, set_active_root
from ..viewport import tool
from ..viewport.framing import frame
from .base import LISTED, RECORDED, UNSAVED, HouseOperator, Outcome, ReadingOperator, needs_house, needs_rest, the_root


def begin_with(context: Context, new: Json) -> None:
    """Replace the active house's diagram. The house keeps its footprint and its own room types."""
    root = the_root(context)
    diagram = diagram_of(root)
    outline = diagram.footprint
    holes = footprint.holes_of(diagram)
    new = {**new, "types": {**diagram.own_types, **new.get("types", {})}}
    importing.replace_diagram(root, new, finish(arrange(new)))
    if outline:
        footprint.set_footprint(root, outline, holes)
    dismiss_notice(root)
    tool.pick_up(context)
    frame(context, root, from_above=True)


class HOUSEDIFFUSION_OT_start_sketch(HouseOperator):
    """Pick up the Bubble Diagram tool, and draw rooms on the ground"""

    bl_idname = "housediffusion.start_sketch"
    bl_label = "Sketch"
    bl_options = LISTED

    def run(self, context: Context) -> None:
        root = the_root(context)
        tool.pick_up(context)
        empty = not diagram_of(root).rooms
        frame(context, root, from_above=empty, only_if_cut_off=not empty)


class HOUSEDIFFUSION_OT_use_template(HouseOperator):
    """Replace this house's diagram with a template"""

    bl_idname = "housediffusion.use_template"
    bl_label = "Use Template"
    bl_options = LISTED
    lacks = staticmethod(needs_rest)
    template: EnumProperty(name="Template", items=[(key, found["name"], "") for key, found in TEMPLATES.items()])

    def run(self, context: Context) -> None:
        begin_with(context, TEMPLATES[self.template])


class HOUSEDIFFUSION_OT_describe_home(HouseOperator):
    """Replace this house's diagram with one wired from a number of bedrooms, bathrooms and extras"""

    bl_idname = "housediffusion.describe_home"
    bl_label = "Describe a Home"
    bl_options = LISTED
    lacks = staticmethod(needs_rest)
    bedrooms: IntProperty(name="Bedrooms", default=2, min=0, max=5)
    bathrooms: IntProperty(name="Bathrooms", default=1, min=1, max=3)
    extras: BoolVectorProperty(size=len(homes.EXTRAS), default=[key == "open_kitchen" for key in homes.EXTRAS])

    def invoke(self, context: Any, event: Any) -> Outcome:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Make Diagram")

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        row = layout.row()
        row.prop(self, "bedrooms")
        row.prop(self, "bathrooms")
        grid = layout.grid_flow(columns=2, even_columns=True)
        for index, label in enumerate(homes.EXTRAS.values()):
            grid.prop(self, "extras", index=index, text=label)

    def run(self, context: Context) -> None:
        extras = set(compress(homes.EXTRAS, self.extras))
        begin_with(context, homes.diagram_for(self.bedrooms, self.bathrooms, extras))


class HOUSEDIFFUSION_OT_new_house(HouseOperator):
    """Start another house, clear of those in the scene"""

    bl_idname = "housediffusion.new_house"
    bl_label = "New House"
    bl_options = LISTED

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if context.mode == "OBJECT" else "Switch to Object Mode"

    def run(self, context: Any) -> None:
        others = [other for other in context.scene.objects if is_root(other)]
        root = new_root(context, "House")
        ground.move_clear(root, others)
        context.view_layer.update()
        tool.pick_up(context)
        frame(context, root, from_above=True)


class HOUSEDIFFUSION_OT_choose_house(ReadingOperator):
    """Work on this house"""

    bl_idname = "housediffusion.choose_house"
    bl_label = "Choose House"
    root: StringProperty(description="Its name, and its library's if it is linked", options=UNSAVED)
    bl_options = RECORDED

    def run(self, context: Any) -> None:
        root = next((root for root in filter(is_root, context.scene.objects) if root.name_full == self.root), None)
        if not root:
            raise Failure(f"The scene has no house called {self.root}.")
        set_active_root(context, root)
        frame(context, root, only_if_cut_off=True)


class HOUSEDIFFUSION_OT_move_house(HouseOperator):
    """Select the house's root and pick up the Move tool. The bubbles move with it"""

    bl_idname = "housediffusion.move_house"
    bl_label = "Move House"

    @classmethod
    def lacks(cls, root: Any) -> str:
        return "" if root and root.visible_get() else "There is no visible house"

    def run(self, context: Any) -> None:
        root = the_root(context)
        bpy.ops.object.select_all(action="DESELECT")
        root.select_set(True)
        context.view_layer.objects.active = root
        tool.pick_up(context, "builtin.move")


class HOUSEDIFFUSION_OT_frame(ReadingOperator):
    """Point the view at the bubbles and the house"""

    bl_idname = "housediffusion.frame"
    bl_label = "Frame House"
    lacks = staticmethod(needs_house)

    def run(self, context: Context) -> None:
        frame(context, the_root(context))


CLASSES = (
    HOUSEDIFFUSION_OT_start_sketch,
    HOUSEDIFFUSION_OT_use_template,
    HOUSEDIFFUSION_OT_describe_home,
    HOUSEDIFFUSION_OT_new_house,
    HOUSEDIFFUSION_OT_choose_house,
    HOUSEDIFFUSION_OT_move_house,
    HOUSEDIFFUSION_OT_frame,
)
