"""Pins, locks and storeys."""

from typing import Any

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Object

from ...editor import edits, locks, storeys
from ...editor.properties import Diagram, Room, diagram_of
from ...plan.reading import STOREYS
from .base import LISTED, UNSAVED, HouseOperator, needs_house, needs_rooms, the_diagram, the_root
from .editing import RoomOperator


def _chosen(diagram: Diagram) -> list[Room]:
    return edits.selected_rooms(diagram) or [diagram.rooms[diagram.room_index]]


class HOUSEDIFFUSION_OT_toggle_pins(RoomOperator):
    """Pin or unpin the selected rooms. A pinned room covers its bubble's position"""

    bl_idname = "housediffusion.toggle_pins"
    bl_label = "Pin Rooms"

    def run(self, context: Context) -> None:
        rooms = _chosen(the_diagram(context))
        pinned = not all(room.pinned for room in rooms)
        for room in rooms:
            room.pinned = pinned


class HOUSEDIFFUSION_OT_toggle_locks(RoomOperator):
    """Lock the selected rooms where they stand in the house, or unlock them so that the model draws them"""

    bl_idname = "housediffusion.toggle_locks"
    bl_label = "Lock Rooms"
    action: EnumProperty(items=[("TOGGLE", "Toggle", ""), ("UNLOCK", "Unlock", "")], options=UNSAVED)

    def run(self, context: Context) -> None:
        root, names = the_root(context), [room.name for room in _chosen(the_diagram(context))]
        if self.action == "UNLOCK":
            locks.set_locks(root, names, locked=False)
        else:
            locks.toggle(root, names)


class HOUSEDIFFUSION_OT_unlock_all(HouseOperator):
    """Let the model draw every room again"""

    bl_idname = "housediffusion.unlock_all"
    bl_label = "Unlock All"

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and any(room.polygon_json for room in diagram_of(root).rooms) else "No room is locked"

    def run(self, context: Context) -> None:
        locks.set_locks(the_root(context), the_diagram(context).rooms.keys(), locked=False)


class HOUSEDIFFUSION_OT_show_storey(HouseOperator):
    """Work on this storey. The one below is ghosted, and those above are taken off the house"""

    bl_idname = "housediffusion.show_storey"
    bl_label = "Show Storey"
    lacks = staticmethod(needs_house)
    action: EnumProperty(items=[(name, name.title(), "") for name in ("SET", "UP", "DOWN")], options=UNSAVED)
    storey: IntProperty(min=STOREYS[0], max=STOREYS[-1], options=UNSAVED)

    def run(self, context: Context) -> None:
        diagram = the_diagram(context)
        used = storeys.in_use(diagram)
        stepped = {"UP": min(diagram.storey + 1, used[-1]), "DOWN": max(diagram.storey - 1, used[0])}
        storeys.show(the_root(context), stepped.get(self.action, self.storey))


class NewStoreyOperator(HouseOperator):
    bl_options = LISTED
    step = 0
    limit = ""

    @classmethod
    def lacks(cls, root: Any) -> str:
        return needs_rooms(root) or ("" if storeys.next_free(diagram_of(root), cls.step) in STOREYS else cls.limit)

    def run(self, context: Context) -> None:
        storeys.add(the_root(context), self.step)


class HOUSEDIFFUSION_OT_add_storey(NewStoreyOperator):
    """Add a storey on top, with the stairs that lead to it"""

    bl_idname = "housediffusion.add_storey"
    bl_label = "Add Storey"
    step, limit = 1, "A house has at most five storeys above the ground"


class HOUSEDIFFUSION_OT_add_basement(NewStoreyOperator):
    """Add a basement, with the stairs that lead to it"""

    bl_idname = "housediffusion.add_basement"
    bl_label = "Add Basement"
    step, limit = -1, "The house has a basement already"


CLASSES = (
    HOUSEDIFFUSION_OT_toggle_pins,
    HOUSEDIFFUSION_OT_toggle_locks,
    HOUSEDIFFUSION_OT_unlock_all,
    HOUSEDIFFUSION_OT_show_storey,
    HOUSEDIFFUSION_OT_add_storey,
    HOUSEDIFFUSION_OT_add_basement,
)
