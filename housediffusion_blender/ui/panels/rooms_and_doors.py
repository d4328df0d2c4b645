"""Rooms and doors: their lists in the sidebar, and their pop-ups in the viewport."""

from typing import Any

from bpy.types import Context, Menu, UIList

from ...editor import naming
from ...editor.properties import Diagram, Door, Room, options_of
from ...editor.storeys import name_of
from ...editor.units import Ruler
from ...plan.model import OUTSIDE
from ..swatches import swatch
from .room_types import draw_palette, draw_type_button, palette
from .widgets import DiagramPanel, Popup, SidebarPanel, active_diagram, field, optional_number, property_column

_DOOR_ICONS = {"open": "ARROW_LEFTRIGHT", "stairs": "IPO_CONSTANT", "overlook": "SNAP_INCREMENT"}


def _list(layout: Any, diagram: Diagram, kind: str, rows: int) -> Any:
    """Of rooms or doors. Returns the column of buttons beside it."""
    row = layout.row()
    row.template_list(f"HOUSEDIFFUSION_UL_{kind}s", "", diagram, f"{kind}s", diagram, f"{kind}_index", rows=rows)
    buttons = row.column(align=True)
    buttons.menu(f"HOUSEDIFFUSION_MT_add_{kind}", text="", icon="ADD")
    buttons.operator(f"housediffusion.remove_{kind}", text="", icon="REMOVE")
    buttons.separator()
    return buttons


def _draw_room(column: Any, room: Room) -> None:
    column.prop(room, "label")
    column.prop(room, "tags_text")
    column.prop(room, "keys_text")
    optional_number(column, room, "area", f"Area {Ruler.of(room.id_data).area_symbol}")
    optional_number(column, room, "min_width", "Least Width")
    if room.is_stairs:
        column.prop(room, "stair_choice")
    if room.storeys > 1 or not (room.is_stairs or room.room_type.open_air):
        column.prop(room, "storeys")


def _draw_door(layout: Any, door: Any) -> None:
    layout.row().prop(door, "kind_choice", expand=True)
    row = layout.row(align=True)
    row.enabled = door.kind == "door" or door.locked or door.secret or door.one_way  # only a leaf can shut
    for switch in ("locked", "secret", "one_way"):
        row.prop(door, switch, toggle=True)
    column = property_column(layout)
    if door.locked:
        column.prop(door, "key_choice")
    column.prop(door, "tags_text")
    optional_number(column, door, "width", "Least Width")


def _title(item: Any, titles: dict[str, str]) -> str:
    if not isinstance(item, Door):
        return titles[item.name]
    joint = " → " if item.is_one_way else " – "  # noqa: RUF001
    return joint.join(titles.get(side, side) for side in item.between)


class TitledList(UIList):
    """Lists the storey on show, and searches titles, not ids."""

    def filter_items(self, context: Context, diagram: Any, collection: Any) -> Any:
        titles = naming.titles_in(diagram)
        wanted = self.filter_name.lower()
        items = getattr(diagram, collection)
        matches = (diagram.shows(item) and wanted in _title(item, titles).lower() for item in items)
        return [self.bitflag_filter_item if match else 0 for match in matches], []


class HOUSEDIFFUSION_UL_rooms(TitledList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, diagram: Any, room: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        row = layout.row()
        row.label(text=_title(room, naming.titles_in(diagram)), icon_value=swatch(room.room_type), translate=False)
        marks = row.row(align=True)
        marks.alignment = "RIGHT"
        if room.area:
            marks.label(text=Ruler.of(diagram.root).area(room.area))
        if room.polygon_json or room.pinned:
            marks.label(icon="LOCKED" if room.polygon_json else "PINNED")


class HOUSEDIFFUSION_UL_doors(TitledList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, diagram: Any, door: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        if door.locked or door.secret:
            mark = "LOCKED" if door.locked else "HIDE_ON"
        else:
            mark = _DOOR_ICONS.get(door.kind, "IPO_LINEAR")
        layout.label(text=_title(door, naming.titles_in(diagram)), icon=mark, translate=False)


class HOUSEDIFFUSION_MT_add_room(Menu):
    """Add a room"""

    bl_label = "Add Room"
    layout: Any

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("housediffusion.choose_type", text="Search…", icon="VIEWZOOM").action = "ADD"
        layout.separator()
        for room_type in palette(context, options_of(context).new_type):
            button = layout.operator("housediffusion.add_room", text=room_type.label, icon_value=swatch(room_type))
            button.type = room_type.name


class HOUSEDIFFUSION_MT_add_door(Menu):
    """Join the active room to another, or to the outside"""

    bl_label = "Add Door"
    layout: Any

    def draw(self, context: Context) -> None:
        layout = self.layout
        diagram = active_diagram(context)
        titles = naming.titles_in(diagram)
        if not (active := diagram.active_room):
            return
        layout.label(text=f"From {titles[active.name]} to", translate=False)
        layout.separator()
        layout.operator("housediffusion.add_door", text="Outside", icon="WORLD").to = OUTSIDE
        for room in diagram.rooms:
            is_flight = room.is_stairs and active.is_stairs and abs(room.storey - active.storey) == 1
            is_elsewhere = is_flight or room.rises_into(active.storey) or active.rises_into(room.storey)
            if is_elsewhere or (room != active and diagram.shows(room)):
                text = f"{titles[room.name]} ({name_of(room.storey)})" if is_elsewhere else titles[room.name]
                layout.operator("housediffusion.add_door", text=text, icon_value=swatch(room.room_type)).to = room.name


class HOUSEDIFFUSION_PT_rooms(SidebarPanel):
    bl_label = "Rooms"
    bl_parent_id = "HOUSEDIFFUSION_PT_sketch"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        if not DiagramPanel.poll(context):
            layout.menu("HOUSEDIFFUSION_MT_add_room", icon="ADD")
            return
        diagram = active_diagram(context)
        buttons = _list(layout, diagram, "room", rows=4)
        buttons.operator("housediffusion.duplicate_room", text="", icon="DUPLICATE")
        buttons.operator("housediffusion.arrange", text="", icon="NODETREE")
        if room := diagram.active_room:
            column = property_column(layout)
            split = column.split(factor=0.4)
            split.alignment = "RIGHT"
            split.label(text="Type")
            draw_type_button(split, room.room_type, "CHANGE")
            _draw_room(column, room)


class HOUSEDIFFUSION_PT_room_details(DiagramPanel):
    bl_label = "Shape and Place"
    bl_parent_id = "HOUSEDIFFUSION_PT_rooms"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        if room := active_diagram(context).active_room:
            column = property_column(self.layout)
            optional_number(column, room, "corners", "Corners")
            optional_number(column, room, "ceiling_height", "Ceiling")
            for name in ("windows", "at", "pinned", "storey_choice"):
                field(column, room, name)
            if room.fills_hole:
                self.layout.label(text="It fills a hole in the footprint", icon="LOCKED")
            elif room.polygon_json:
                column.operator("housediffusion.toggle_locks", text="Unlock Room", icon="UNLOCKED").action = "UNLOCK"


class HOUSEDIFFUSION_PT_doors(DiagramPanel):
    bl_label = "Doors"
    bl_parent_id = "HOUSEDIFFUSION_PT_sketch"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        diagram = active_diagram(context)
        buttons = _list(self.layout, diagram, "door", rows=3)
        buttons.operator("housediffusion.reverse_door", text="", icon="UV_SYNC_SELECT")
        if diagram.active_door:
            _draw_door(self.layout, diagram.active_door)


class HOUSEDIFFUSION_PT_room_popup(Popup):
    bl_label = "Room"

    def draw(self, context: Context) -> None:
        if room := active_diagram(context).active_room:
            draw_palette(self.layout, context, room, "type", "CHANGE")
            column = property_column(self.layout)
            _draw_room(column, room)
            optional_number(column, room, "corners", "Corners")
            column.prop(room, "pinned")


class HOUSEDIFFUSION_PT_label_popup(Popup):
    bl_label = "Label"

    def draw(self, context: Context) -> None:
        if room := active_diagram(context).active_room:
            self.layout.activate_init = True  # ready to type in
            self.layout.prop(room, "label")


class HOUSEDIFFUSION_PT_door_popup(Popup):
    bl_label = "Door"

    def draw(self, context: Context) -> None:
        diagram = active_diagram(context)
        if door := diagram.active_door:
            row = self.layout.row()
            row.label(text=_title(door, naming.titles_in(diagram)), translate=False)
            row.operator("housediffusion.reverse_door", text="", icon="UV_SYNC_SELECT")
            _draw_door(self.layout, door)


CLASSES = (
    HOUSEDIFFUSION_UL_rooms,
    HOUSEDIFFUSION_UL_doors,
    HOUSEDIFFUSION_MT_add_room,
    HOUSEDIFFUSION_MT_add_door,
    HOUSEDIFFUSION_PT_rooms,
    HOUSEDIFFUSION_PT_room_details,
    HOUSEDIFFUSION_PT_doors,
    HOUSEDIFFUSION_PT_room_popup,
    HOUSEDIFFUSION_PT_label_popup,
    HOUSEDIFFUSION_PT_door_popup,
)
