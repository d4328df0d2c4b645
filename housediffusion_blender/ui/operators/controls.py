"""Pins, locks and storeys."""

from typing import Any

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Event, Object

from ...client.steps import Failure
from ...editor import edits, locks, storeys
from ...editor.properties import diagram_of
from ...plan.limits import STOREYS
from .base import LISTED, UNSAVED, HouseOperator, Outcome, needs_house, needs_rooms, the_diagram, the_root
from .editing import RoomOperator


class HOUSEDIFFUSION_OT_toggle_pins(RoomOperator):
    """Pin or unpin the selected rooms. A pinned room covers its bubble's position"""

    bl_idname = "housediffusion.toggle_pins"
    bl_label = "Pin Rooms"

    def run(self, context: Context) -> None:
        rooms = edits.chosen_rooms(the_diagram(context))
        pinned = not all(room.pinned for room in rooms)
        for room in rooms:
            room.pinned = pinned


class HOUSEDIFFUSION_OT_toggle_locks(RoomOperator):
    """Lock the selected rooms where they stand in the house, or unlock them so that the model draws them"""

    bl_idname = "housediffusion.toggle_locks"
    bl_label = "Lock Rooms"
    action: EnumProperty(items=[("TOGGLE", "Toggle", ""), ("UNLOCK", "Unlock", "")], options=UNSAVED)

    def run(self, context: Context) -> None:
        root = the_root(context)
        names = [room.name for room in edits.chosen_rooms(diagram_of(root))]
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
        return "" if root and locks.locked_by_hand(root) else "No room is locked"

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
        if reason := needs_rooms(root):
            return reason
        return "" if storeys.next_free(diagram_of(root), cls.step) in STOREYS else cls.limit

    def run(self, context: Context) -> None:
        storeys.add(the_root(context), self.step)


class HOUSEDIFFUSION_OT_add_storey(NewStoreyOperator):
    """Add a storey on top, with the stairs that lead to it"""

    bl_idname = "housediffusion.add_storey"
    bl_label = "Add Storey"
    step = 1
    limit = f"A house has at most {STOREYS[-1] + 1} storeys above the ground"


class HOUSEDIFFUSION_OT_add_basement(NewStoreyOperator):
    """Add a basement, with the stairs that lead to it"""

    bl_idname = "housediffusion.add_basement"
    bl_label = "Add Basement"
    step = -1
    limit = f"A house has at most {-STOREYS[0]} basements"


class HOUSEDIFFUSION_OT_repeat_storey(HouseOperator):
    """Copy the storey on show, with its stairs. The copies get the same plan, and are built as instances"""

    bl_idname = "housediffusion.repeat_storey"
    bl_label = "Repeat Storey"
    bl_options = LISTED
    count: IntProperty(name="Copies", description="How many storeys to add", default=1, min=1, max=STOREYS[-1])

    @classmethod
    def lacks(cls, root: Any) -> str:
        if reason := needs_rooms(root):
            return reason
        if not edits.rooms_on_show(diagram_of(root)):
            return "This storey has no rooms"
        return "" if storeys.most_repeats(diagram_of(root)) > 0 else "The house has all the storeys that it may have"

    def invoke(self, context: Any, event: Event) -> Outcome:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        if self.count > (most := storeys.most_repeats(the_diagram(context))):
            raise Failure(f"There is room for {most} more. Storeys run from {STOREYS[0]} to {STOREYS[-1]}.")
        storeys.repeat(the_root(context), self.count)


CLASSES = (
    HOUSEDIFFUSION_OT_toggle_pins,
    HOUSEDIFFUSION_OT_toggle_locks,
    HOUSEDIFFUSION_OT_unlock_all,
    HOUSEDIFFUSION_OT_show_storey,
    HOUSEDIFFUSION_OT_add_storey,
    HOUSEDIFFUSION_OT_add_basement,
    HOUSEDIFFUSION_OT_repeat_storey,
)
