"""Choosing a room type from a short palette or by search, and the list of the designer's own types."""

from typing import Any

from bpy.types import Context

from ...catalog.room_types import RoomType
from ...editor.properties import diagram_of, options_of
from ...editor.units import Ruler
from ...scene.roots import active_root
from ..fields import types_at_hand
from ..swatches import swatch
from .widgets import Popup, SidebarPanel, paragraph

COMMON = ("living_room", "kitchen", "bedroom", "bathroom", "entrance", "corridor", "room", "dining_room", "storage")
PALETTE_SIZE = len(COMMON)


def palette(context: Context, chosen: str) -> list[RoomType]:
    """The chosen type, the designer's own and those last added to the house, filled up with common ones."""
    root = active_root(context)
    types = types_at_hand(context)
    in_house = [*(room.type for room in diagram_of(root).rooms), *diagram_of(root).own_types] if root else []
    wanted = [name for name in dict.fromkeys([chosen, *reversed(in_house), *COMMON]) if name in types]
    offered = wanted[:PALETTE_SIZE]
    in_order = [name for name in COMMON if name in offered] + sorted(set(offered) - set(COMMON))
    return [types[name] for name in in_order]


def draw_palette(layout: Any, context: Context, owner: Any, stored: str, action: str) -> None:
    """Buttons that set a room's `type` or the options' `new_type`, and one that searches with an action."""
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for room_type in palette(context, getattr(owner, stored)):
        row = grid.row(align=True)
        row.label(icon_value=swatch(room_type))
        row.prop_enum(owner, f"{stored}_choice", room_type.name, text=room_type.label, translate=False)
    row = grid.row(align=True)
    row.label(icon="VIEWZOOM")
    row.operator("housediffusion.choose_type", text="Search…").action = action


def draw_type_button(layout: Any, room_type: RoomType, action: str) -> None:
    """One button that shows a type, and searches for another."""
    icon = swatch(room_type)
    layout.operator(
        "housediffusion.choose_type", text=room_type.label, icon_value=icon, translate=False
    ).action = action


class HOUSEDIFFUSION_PT_own_types(SidebarPanel):
    bl_label = "Your Room Types"
    bl_parent_id = "HOUSEDIFFUSION_PT_rooms"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return active_root(context) is not None

    def draw(self, context: Context) -> None:
        root: Any = active_root(context)
        diagram = diagram_of(root)
        column = self.layout.column(align=True)
        for room_type in diagram.room_types.values():
            if room_type.name in diagram.own_types:
                text = f"{room_type.label}, {Ruler.of(root).area(room_type.typical_area)}"
                row = column.row(align=True)
                edit = row.operator(
                    "housediffusion.edit_type", text=text, icon_value=swatch(room_type), translate=False
                )
                edit.type = room_type.name
                row.operator("housediffusion.remove_type", text="", icon="X").type = room_type.name
        if not diagram.own_types:
            paragraph(self.layout, context, "Where the search has no type for a room, define your own.")
        self.layout.operator("housediffusion.add_type", text="New Room Type…", icon="ADD")


class HOUSEDIFFUSION_PT_palette_popup(Popup):
    bl_label = "Click Adds"

    def draw(self, context: Context) -> None:
        self.layout.label(text="A click on the ground adds")
        draw_palette(self.layout, context, options_of(context), "new_type", "CLICK")


CLASSES = (HOUSEDIFFUSION_PT_own_types, HOUSEDIFFUSION_PT_palette_popup)
