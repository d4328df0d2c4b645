"""Editing rooms and doors, from keys and from the panel."""

from typing import Any

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Object

from ...catalog.definitions import CatalogError
from ...catalog.room_types import find_type
from ...client.steps import Failure, finish
from ...editor import document, edits, ground
from ...editor.arrange import arrange
from ...editor.properties import diagram_of, options_of
from ...plan.model import OUTSIDE
from ...scene.roots import active_root
from ..fields import types_at_hand
from ..viewport.framing import frame
from .base import UNSAVED, HouseOperator, needs_rooms, the_diagram, the_root


def add_room(context: Context, room_type: str) -> None:
    """Near the active room. The next click adds the same type."""
    edits.add_room(the_diagram(context), room_type)
    options_of(context).new_type = room_type
    frame(context, the_root(context), only_if_cut_off=True)


class RoomOperator(HouseOperator):
    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and diagram_of(root).active_room else needs_rooms(root) or "Select a room first"


class DoorOperator(HouseOperator):
    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and diagram_of(root).active_door else "Add or select a door first"


class HOUSEDIFFUSION_OT_add_room(HouseOperator):
    """Add a room near the active one"""

    bl_idname = "housediffusion.add_room"
    bl_label = "Add Room"
    type: StringProperty(name="Type", description="Its name, or another word for it", default="living_room")

    def run(self, context: Context) -> None:
        try:
            room_type = find_type(self.type, types_at_hand(context))
        except CatalogError as error:
            raise Failure(f"The room was not added: {error}") from error
        add_room(context, room_type.name)


class HOUSEDIFFUSION_OT_remove_room(RoomOperator):
    """Remove the active room and its doors"""

    bl_idname = "housediffusion.remove_room"
    bl_label = "Remove Room"

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        edits.remove(diagram, [diagram.rooms[diagram.room_index].name])


class HOUSEDIFFUSION_OT_duplicate_room(RoomOperator):
    """Copy the selected rooms, or else the active one, with the doors among them"""

    bl_idname = "housediffusion.duplicate_room"
    bl_label = "Duplicate Rooms"

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        edits.select(diagram, edits.chosen_rooms(diagram))
        edits.duplicate(diagram, in_place=False)


class HOUSEDIFFUSION_OT_add_door(RoomOperator):
    """Join the active room to another, or to the outside"""

    bl_idname = "housediffusion.add_door"
    bl_label = "Add Door"
    to: StringProperty(name="To", description="A room's id, or outside", default=OUTSIDE, options=UNSAVED)

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        room = diagram.rooms[diagram.room_index].name
        if self.to == room or (self.to != OUTSIDE and self.to not in diagram.rooms):
            raise Failure(f"There is no other room with the id {self.to}.")
        if self.to == OUTSIDE:
            edits.connect(diagram, OUTSIDE, room)
        else:
            edits.join(diagram, room, self.to)


class HOUSEDIFFUSION_OT_remove_door(DoorOperator):
    """Remove the active door"""

    bl_idname = "housediffusion.remove_door"
    bl_label = "Remove Door"

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        edits.remove(diagram, [], [diagram.door_index])


class HOUSEDIFFUSION_OT_reverse_door(DoorOperator):
    """Swap the door's two ends, which turns a one-way door round"""

    bl_idname = "housediffusion.reverse_door"
    bl_label = "Reverse Door"

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        door = diagram.doors[diagram.door_index]
        door.end, door.start = door.between


class HOUSEDIFFUSION_OT_connect_selected(HouseOperator):
    """Join the active room to each other selected room"""

    bl_idname = "housediffusion.connect_selected"
    bl_label = "Connect Rooms"

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and len(edits.selected_rooms(diagram_of(root))) > 1 else "Select two or more rooms"

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        hub, *others = sorted(edits.selected_rooms(diagram), key=lambda room: room != diagram.active_room)
        for room in others:
            edits.connect(diagram, hub.name, room.name)


class HOUSEDIFFUSION_OT_delete_selected(HouseOperator):
    """Delete the selected rooms and doors"""

    bl_idname = "housediffusion.delete_selected"
    bl_label = "Delete Rooms and Doors"

    def invoke(self, context: Context, event: Any) -> set[Any]:
        # It takes the key even with nothing to delete: passed on, X would delete objects.
        root = active_root(context)
        return self.execute(context) if root and edits.has_selection(diagram_of(root)) else {"CANCELLED"}

    def run(self, context: Context) -> None:
        edits.remove_selected(the_diagram(context))


class HOUSEDIFFUSION_OT_select_all(HouseOperator):
    """Select every room of this storey, or none"""

    bl_idname = "housediffusion.select_all"
    bl_label = "(De)select All Rooms"
    lacks = staticmethod(needs_rooms)
    action: EnumProperty(items=[("SELECT", "Select", ""), ("DESELECT", "Deselect", "")], options=UNSAVED)

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        edits.select(diagram, edits.rooms_on_show(diagram) if self.action == "SELECT" else [])


class HOUSEDIFFUSION_OT_arrange(HouseOperator):
    """Lay the bubbles out so that few doors cross. Pinned and locked rooms stay"""

    bl_idname = "housediffusion.arrange"
    bl_label = "Tidy Bubbles"
    lacks = staticmethod(needs_rooms)

    def run(self, context: Context) -> None:
        root = the_root(context)
        loose = document.as_document(diagram_of(root))
        for room in loose["rooms"]:
            if not room.get("pinned"):
                del room["at"]
        document.place(diagram_of(root), finish(arrange(loose)))
        ground.make_way(root)
        frame(context, root, only_if_cut_off=True)


CLASSES = (
    HOUSEDIFFUSION_OT_add_room,
    HOUSEDIFFUSION_OT_remove_room,
    HOUSEDIFFUSION_OT_duplicate_room,
    HOUSEDIFFUSION_OT_add_door,
    HOUSEDIFFUSION_OT_remove_door,
    HOUSEDIFFUSION_OT_reverse_door,
    HOUSEDIFFUSION_OT_connect_selected,
    HOUSEDIFFUSION_OT_delete_selected,
    HOUSEDIFFUSION_OT_select_all,
    HOUSEDIFFUSION_OT_arrange,
)
