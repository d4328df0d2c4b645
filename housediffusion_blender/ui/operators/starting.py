"""Starting a house, and choosing among those in the scene."""

from itertools import compress
from typing import Any

import bpy
from bpy.props import BoolVectorProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ...catalog.kinds import KINDS
from ...catalog.kinds.inventing import SIZES, Misfit, invent
from ...catalog.kinds.reading import MOST_STOREYS
from ...catalog.settings import FINISHED, PLAIN
from ...catalog.templates import TEMPLATES
from ...client.steps import Failure, Json, finish
from ...editor import footprint, ground, homes, importing
from ...editor.arrange import arrange
from ...editor.document import as_document
from ...editor.properties import diagram_of
from ...editor.streets.settings import kinds_in, styles_in
from ...editor.tasks import dismiss_notice
from ...scene.records import is_root
from ...scene.roots import active_root, new_root, set_active_root
from ...scene.settings import configure
from ...street.diagrams import style_for
from ..viewport import tool
from ..viewport.framing import frame
from .base import LISTED, RECORDED, UNSAVED, HouseOperator, Outcome, ReadingOperator, needs_house, needs_rest, the_root
from .streets import kind_items

_BY_ITS_ROOMS = ("by its rooms", "A Home, Room by Room", "")  # no kind has a space in its name


def begin_with(context: Context, new: Json) -> None:
    """Replace the active house's diagram. The house keeps its footprint, front, party walls and own room types."""
    root = the_root(context)
    diagram = diagram_of(root)
    outline = diagram.footprint
    holes = footprint.holes_of(diagram)
    types = {name: diagram.own_types.get(name, {}) | definition for name, definition in new.get("types", {}).items()}
    site = {key: value for key, value in as_document(diagram).items() if key in ("front", "party_walls")}
    new = {**new, **site, "types": diagram.own_types | types}
    importing.replace_diagram(root, new, finish(arrange(new)))
    if outline:
        footprint.set_footprint(root, outline, holes)
    dismiss_notice(root)
    tool.pick_up(context)
    frame(context, root, from_above=True)


def _dress(root: Any, style: Json) -> None:
    """Give a house the style that suits its kind, unless it is built already or its looks have been chosen."""
    settings = root.housediffusion_house
    if not settings.plan and (settings.style, settings.look) == (PLAIN, FINISHED):
        configure(root, **style)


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
        if kind := KINDS.get(self.template):
            _dress(the_root(context), {"style": max(kind.styles, key=kind.styles.__getitem__)})


class HOUSEDIFFUSION_OT_describe_home(HouseOperator):
    """Replace this house's diagram with one for a kind of building, or for a home with so many rooms"""

    bl_idname = "housediffusion.describe_home"
    bl_label = "Describe a Building"
    bl_options = LISTED
    lacks = staticmethod(needs_rest)
    kind: EnumProperty(name="Kind", items=lambda _, context: [_BY_ITS_ROOMS, *kind_items(context)])
    size: EnumProperty(name="Size", items=[(name, name.title(), "") for name in ("any", *SIZES)])
    storeys: IntProperty(name="Storeys", description="0 leaves it to the seed", min=0, max=MOST_STOREYS, soft_max=8)
    seed: IntProperty(name="Seed", description="Each gives another diagram", min=0)
    bedrooms: IntProperty(name="Bedrooms", default=2, min=0, max=5)
    bathrooms: IntProperty(name="Bathrooms", default=1, min=1, max=3)
    extras: BoolVectorProperty(size=len(homes.EXTRAS), default=[key == "open_kitchen" for key in homes.EXTRAS])

    def invoke(self, context: Any, event: Any) -> Outcome:
        self.seed += 1  # Blender remembers the last one, so each click gives another diagram
        return context.window_manager.invoke_props_dialog(self, confirm_text="Make Diagram")

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.prop(self, "kind", text="")
        if self.kind == _BY_ITS_ROOMS[0]:
            self._draw_rooms(layout)
            return
        root = active_root(context)
        if root and diagram_of(root).footprint:
            layout.label(text="It is sized for the footprint")
        else:
            layout.row().prop(self, "size", expand=True)
        row = layout.row()
        row.prop(self, "storeys")
        row.prop(self, "seed")

    def _draw_rooms(self, layout: Any) -> None:
        row = layout.row()
        row.prop(self, "bedrooms")
        row.prop(self, "bathrooms")
        grid = layout.grid_flow(columns=2, even_columns=True)
        for index, label in enumerate(homes.EXTRAS.values()):
            grid.prop(self, "extras", index=index, text=label)

    def run(self, context: Context) -> None:
        if self.kind == _BY_ITS_ROOMS[0]:
            extras = set(compress(homes.EXTRAS, self.extras))
            begin_with(context, homes.diagram_for(self.bedrooms, self.bathrooms, extras))
            return
        root = active_root(context)
        outline = diagram_of(root).footprint if root else None
        kind = kinds_in(context.scene)[self.kind]
        try:
            new = invent(kind, self.seed, SIZES.get(self.size), self.storeys, outline)
        except Misfit as misfit:
            raise Failure(str(misfit)) from misfit
        begin_with(context, new)
        _dress(the_root(context), style_for(kind, self.seed, styles_in(context.scene)))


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
