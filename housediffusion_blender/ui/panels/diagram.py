"""Rooms and doors: their lists in the sidebar, and their pop-ups in the viewport."""

from typing import Any

from bpy.types import Context, Menu, Panel, UIList

from ...catalog.room_types import ROOM_TYPES
from ...editor import naming
from ...editor.properties import Diagram, Door, diagram_of, options_of
from ...editor.storeys import name_of
from ...scene.roots import active_root
from .widgets import DiagramPanel, SidebarPanel, optional_number, swatch, type_buttons

_DOOR_ICONS = {"open": "ARROW_LEFTRIGHT", "stairs": "IPO_CONSTANT"}


def _diagram(context: Context) -> Diagram:
    root: Any = active_root(context)
    return diagram_of(root)


def _list(layout: Any, diagram: Diagram, kind: str, rows: int) -> Any:
    """Of rooms or doors. Returns the column of buttons beside it."""
    row = layout.row()
    row.template_list(f"HOUSEDIFFUSION_UL_{kind}s", "", diagram, f"{kind}s", diagram, f"{kind}_index", rows=rows)
    buttons = row.column(align=True)
    buttons.menu(f"HOUSEDIFFUSION_MT_add_{kind}", text="", icon="ADD")
    buttons.operator(f"housediffusion.remove_{kind}", text="", icon="REMOVE")
    buttons.separator()
    return buttons


def _property_column(layout: Any) -> Any:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    return column


def _draw_door(layout: Any, door: Door) -> None:
    layout.row().prop(door, "kind_choice", expand=True)
    row = layout.row(align=True)
    for tag in ("locked", "secret", "one_way"):
        row.prop(door, tag, toggle=True)
    column = _property_column(layout)
    column.prop(door, "tags_text")
    optional_number(column, door, "width", "Width")


def _title(item: Any, titles: dict[str, str]) -> str:
    if not isinstance(item, Door):
        return titles[item.name]
    return (" → " if item.one_way else " – ").join(titles.get(side, side) for side in item.between)  # noqa: RUF001


class TitledList(UIList):
    """Lists the storey on show, and searches titles, not ids."""

    def filter_items(self, context: Context, diagram: Any, collection: Any) -> Any:
        titles, wanted = naming.titles_in(diagram), self.filter_name.lower()
        found = (
            diagram.shows(item) and wanted in _title(item, titles).lower() for item in getattr(diagram, collection)
        )
        return [self.bitflag_filter_item * match for match in found], []


class HOUSEDIFFUSION_UL_rooms(TitledList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, diagram: Any, room: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        row = layout.row()
        row.label(text=_title(room, naming.titles_in(diagram)), icon_value=swatch(room.type), translate=False)
        marks = row.row(align=True)
        marks.alignment = "RIGHT"
        if room.area:
            marks.label(text=f"{room.area:.3g} m²")
        if room.polygon_json or room.pinned:
            marks.label(icon="LOCKED" if room.polygon_json else "PINNED")


class HOUSEDIFFUSION_UL_doors(TitledList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, diagram: Any, door: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        mark = "LOCKED" if door.locked else "HIDE_ON" if door.secret else _DOOR_ICONS.get(door.kind, "IPO_LINEAR")
        layout.label(text=_title(door, naming.titles_in(diagram)), icon=mark, translate=False)


class HOUSEDIFFUSION_MT_add_room(Menu):
    """Add a room"""

    bl_label = "Add Room"
    layout: Any

    def draw(self, context: Context) -> None:
        for room_type, details in ROOM_TYPES.items():
            button = self.layout.operator("housediffusion.add_room", text=details.label, icon_value=swatch(room_type))
            button.type = room_type


class HOUSEDIFFUSION_MT_add_door(Menu):
    """Join the active room to another, or to the outside"""

    bl_label = "Add Door"
    layout: Any

    def draw(self, context: Context) -> None:
        diagram, layout = _diagram(context), self.layout
        active, titles = diagram.active_room, naming.titles_in(diagram)
        if active:
            layout.label(text=f"From {titles[active.name]} to", translate=False)
            layout.separator()
            layout.operator("housediffusion.add_door", text="Outside", icon="WORLD").to = naming.OUTSIDE
            for room in diagram.rooms:
                flight = room.type == active.type == "stairs" and abs(room.storey - active.storey) == 1
                if flight or (room != active and diagram.shows(room)):
                    text, icon = titles[room.name] + f" ({name_of(room.storey)})" * flight, swatch(room.type)
                    layout.operator("housediffusion.add_door", text=text, icon_value=icon).to = room.name


class HOUSEDIFFUSION_PT_rooms(SidebarPanel):
    bl_label = "Rooms"
    bl_order = 20

    def draw(self, context: Context) -> None:
        layout = self.layout
        if not DiagramPanel.poll(context):
            layout.menu("HOUSEDIFFUSION_MT_add_room", icon="ADD")
            return
        diagram = _diagram(context)
        buttons = _list(layout, diagram, "room", rows=4)
        buttons.operator("housediffusion.duplicate_room", text="", icon="DUPLICATE")
        buttons.operator("housediffusion.arrange", text="", icon="NODETREE")
        if room := diagram.active_room:
            column = _property_column(layout)
            column.prop(room, "type_choice")
            column.prop(room, "label")
            column.prop(room, "tags_text")
            optional_number(column, room, "area", "Area m²")


class HOUSEDIFFUSION_PT_room_details(DiagramPanel):
    bl_label = "Shape and Place"
    bl_parent_id = "HOUSEDIFFUSION_PT_rooms"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        if room := _diagram(context).active_room:
            column = _property_column(self.layout)
            optional_number(column, room, "corners", "Corners")
            optional_number(column, room, "ceiling_height", "Ceiling")
            for name in ("windows", "at", "pinned", "storey_choice"):
                column.prop(room, name)
            if room.polygon_json:
                column.operator("housediffusion.toggle_locks", text="Unlock Room", icon="UNLOCKED").action = "UNLOCK"


class HOUSEDIFFUSION_PT_doors(DiagramPanel):
    bl_label = "Doors"
    bl_order = 30

    def draw(self, context: Context) -> None:
        diagram = _diagram(context)
        buttons = _list(self.layout, diagram, "door", rows=3)
        buttons.operator("housediffusion.reverse_door", text="", icon="UV_SYNC_SELECT")
        if diagram.active_door:
            _draw_door(self.layout, diagram.active_door)


class Popup(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_ui_units_x = 17
    layout: Any


class HOUSEDIFFUSION_PT_palette_popup(Popup):
    bl_label = "Click Adds"

    def draw(self, context: Context) -> None:
        self.layout.label(text="A click on the ground adds")
        type_buttons(self.layout, options_of(context), "new_type_choice", 3)


class HOUSEDIFFUSION_PT_room_popup(Popup):
    bl_label = "Room"

    def draw(self, context: Context) -> None:
        if room := _diagram(context).active_room:
            self.layout.prop(room, "label")
            self.layout.prop(room, "tags_text")
            type_buttons(self.layout, room, "type_choice", 3)
            column = _property_column(self.layout)
            optional_number(column, room, "area", "Area m²")
            optional_number(column, room, "corners", "Corners")
            column.prop(room, "pinned")


class HOUSEDIFFUSION_PT_label_popup(Popup):
    bl_label = "Label"
    bl_ui_units_x = 12

    def draw(self, context: Context) -> None:
        if room := _diagram(context).active_room:
            self.layout.activate_init = True  # ready to type in
            self.layout.prop(room, "label")


class HOUSEDIFFUSION_PT_door_popup(Popup):
    bl_label = "Door"
    bl_ui_units_x = 12

    def draw(self, context: Context) -> None:
        diagram = _diagram(context)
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
    HOUSEDIFFUSION_PT_palette_popup,
    HOUSEDIFFUSION_PT_room_popup,
    HOUSEDIFFUSION_PT_label_popup,
    HOUSEDIFFUSION_PT_door_popup,
)
