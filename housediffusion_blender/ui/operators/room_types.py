"""Searching the room types, and keeping the designer's own."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import Context

from ...catalog.finishes import hex_code
from ...catalog.room_types import BASES, ROOM_TYPES, RoomType
from ...client.steps import Failure, Json
from ...editor import edits, own_types
from ...editor.known_types import ANY_USE
from ...editor.properties import options_of
from ...editor.units import Ruler
from ..fields import types_at_hand
from ..swatches import swatch
from .base import LISTED, UNSAVED, HouseOperator, Outcome, needs_house, the_diagram, the_root
from .editing import add_room

_REMEMBER_NOTHING: Any = {"SKIP_SAVE"}
_offered: list[tuple[str, str, str, int, int]] = []  # Blender reads their text after the call that returned them


def _search_text(room_type: RoomType) -> str:
    """A type's label and its other names, any of which finds it."""
    others = ", ".join(alias.replace("_", " ") for alias in room_type.aliases)
    return f"{room_type.label} · {others}" if others else room_type.label


def search_items(_: Any, context: Context | None) -> Any:
    """Every type at hand, as Blender's search takes them. The designer's own come first."""
    types = types_at_hand(context) if context else ROOM_TYPES
    ordered = sorted(types.values(), key=lambda room_type: room_type.group != "own")
    items = [(one.name, _search_text(one), "", swatch(one), place) for place, one in enumerate(ordered)]
    if items != _offered:
        _offered[:] = items
    return _offered


class HOUSEDIFFUSION_OT_choose_type(HouseOperator):
    """Search all the room types, by name or by another word for it"""

    bl_idname = "housediffusion.choose_type"
    bl_label = "Search Room Types"
    bl_property = "type"
    type: EnumProperty(name="Type", items=search_items, options=_REMEMBER_NOTHING)
    action: EnumProperty(
        items=[
            ("CLICK", "Click Adds", "Choose what a click on the ground adds"),
            ("ADD", "Add", "Add a room"),
            ("CHANGE", "Change", "Change the selected rooms"),
        ],
        options=UNSAVED,
    )

    def invoke(self, context: Any, event: Any) -> Outcome:
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: Context) -> None:
        name = self.type
        if self.action == "CLICK":
            options_of(context).new_type = name
        elif self.action == "ADD":
            add_room(context, name)
        else:
            diagram = the_diagram(context)
            for room in edits.chosen_rooms(diagram):
                edits.retype(diagram, room, name)


def _start_from(operator: Any, context: Context, room_type: RoomType) -> None:
    operator.area = room_type.typical_area * Ruler.of(the_root(context)).area_factor
    operator.colour = room_type.colour
    operator.windows = room_type.windows


class TypeDialog(HouseOperator):
    """A script need give only the values that differ from the base's."""

    lacks = staticmethod(needs_house)
    label: StringProperty(name="Name", options=_REMEMBER_NOTHING)
    base: EnumProperty(
        name="Drawn Like",
        description="The basic type that the model takes it for",
        items=[(name, ROOM_TYPES[name].label, "") for name in BASES],
        default=ANY_USE,
        options=_REMEMBER_NOTHING,
    )
    area: FloatProperty(
        name="Usual Area", description="In the built house", min=0, step=100, precision=1, options=_REMEMBER_NOTHING
    )
    colour: FloatVectorProperty(name="Colour", subtype="COLOR_GAMMA", min=0, max=1, options=_REMEMBER_NOTHING)
    windows: BoolProperty(name="Windows", description="Put windows in its outer walls", options=_REMEMBER_NOTHING)

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.prop(self, "label")
        layout.prop(self, "base")
        layout.prop(self, "area", text=f"Usual Area {Ruler.of(the_root(context)).area_symbol}")
        layout.prop(self, "colour")
        layout.prop(self, "windows")

    def changes(self, context: Context) -> Json:
        """The values that were given, as a definition holds them."""
        values = {
            "label": self.label.strip(),
            "base": self.base,
            "area": round(self.area / Ruler.of(the_root(context)).area_factor, 2),
            "colour": hex_code(self.colour),
            "windows": self.windows,
        }
        properties: Any = self.properties
        return {key: value for key, value in values.items() if properties.is_property_set(key)}


class HOUSEDIFFUSION_OT_add_type(TypeDialog):
    """Define a room type of your own for this house, with its usual size and its colour"""

    bl_idname = "housediffusion.add_type"
    bl_label = "New Room Type"
    bl_property = "label"  # ready to type in
    bl_options = LISTED

    def invoke(self, context: Any, event: Any) -> Outcome:
        _start_from(self, context, ROOM_TYPES[ANY_USE])
        return context.window_manager.invoke_props_dialog(self, confirm_text="Add")

    def run(self, context: Context) -> None:
        definition = {"label": "", "base": self.base, **self.changes(context)}
        options_of(context).new_type = own_types.define(the_diagram(context), definition)


def _check_is_own(context: Context, name: str) -> None:
    if name not in the_diagram(context).own_types:
        raise Failure(f"This house has no type of its own called '{name}'.")


class HOUSEDIFFUSION_OT_edit_type(TypeDialog):
    """Change this room type, and with it every room that has it"""

    bl_idname = "housediffusion.edit_type"
    bl_label = "Edit Room Type"
    type: StringProperty(options=UNSAVED)

    def invoke(self, context: Any, event: Any) -> Outcome:
        room_type = the_diagram(context).room_types.get(self.type)
        if not room_type:
            return self.execute(context)
        self.label = room_type.label
        self.base = room_type.base
        _start_from(self, context, room_type)
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        _check_is_own(context, self.type)
        name = own_types.change(the_diagram(context), self.type, self.changes(context))
        if options_of(context).new_type == self.type:
            options_of(context).new_type = name


class HOUSEDIFFUSION_OT_remove_type(HouseOperator):
    """Remove this room type. Its rooms stay, as the type that it was drawn like"""

    bl_idname = "housediffusion.remove_type"
    bl_label = "Remove Room Type"
    lacks = staticmethod(needs_house)
    type: StringProperty(options=UNSAVED)

    def run(self, context: Context) -> None:
        _check_is_own(context, self.type)
        own_types.remove(the_diagram(context), self.type)


CLASSES = (
    HOUSEDIFFUSION_OT_choose_type,
    HOUSEDIFFUSION_OT_add_type,
    HOUSEDIFFUSION_OT_edit_type,
    HOUSEDIFFUSION_OT_remove_type,
)
