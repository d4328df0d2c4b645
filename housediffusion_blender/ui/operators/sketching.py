"""The Bubble Diagram tool's pointer events."""

import math
from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Event

from ...editor import background, drag_task, edits, locks
from ...editor.properties import diagram_of, options_of
from ...scene.roots import active_root
from ..fields import new_type
from ..viewport import gestures, house_gestures
from ..viewport.bubbles import GROUND, Bubbles, Hit
from ..viewport.overlay import bubbles_in, hit_at
from ..viewport.pointer import POINTER
from ..viewport.tool import draw_hints
from ..viewport.view import Viewport
from .base import NAVIGATION, UNRECORDED, UNSAVED, HouseOperator, Outcome, the_root

_KEYED = {"MOVE": gestures.Move, "RESIZE": gestures.Resize, "DUPLICATE": gestures.Duplicate}


def _pixel(event: Event) -> tuple[int, int]:
    return event.mouse_region_x, event.mouse_region_y


def _bubbles(context: Context) -> Bubbles:
    return bubbles_in(Viewport.of(context), the_root(context))


def _hit(context: Context, pixel: tuple[int, int]) -> Hit:
    return hit_at(Viewport.of(context), the_root(context), pixel)


def _item(bubbles: Bubbles, hit: Hit) -> Any:
    return (bubbles.diagram.doors if hit.part == "door" else bubbles.diagram.rooms)[hit.place]


class ToolOperator(HouseOperator):
    bl_options = UNRECORDED

    @classmethod
    def why_not(cls, context: Any) -> str:
        if not context.region_data or context.area.type != "VIEW_3D":
            return "This needs the pointer in a 3D viewport"
        return super().why_not(context)


class HOUSEDIFFUSION_OT_hover(ToolOperator):
    """Light up what a click would act on"""

    bl_idname = "housediffusion.hover"
    bl_label = "Hover"

    def invoke(self, context: Any, event: Event) -> Outcome:
        over = _hit(context, _pixel(event)) if active_root(context) else GROUND
        if over != POINTER.over or context.region.as_pointer() != POINTER.region:
            POINTER.over = over
            POINTER.region = context.region.as_pointer()
            context.region.tag_redraw()
        return {"PASS_THROUGH"}


class HOUSEDIFFUSION_OT_context_menu(ToolOperator):
    """Change the room or door under the pointer, or choose what a click adds"""

    bl_idname = "housediffusion.context_menu"
    bl_label = "Type and Name"

    def invoke(self, context: Context, event: Event) -> Outcome:
        bubbles = _bubbles(context)
        hit = _hit(context, _pixel(event))
        if hit.part in {"wall", "opening"}:
            return {"CANCELLED"}
        if hit != GROUND:
            edits.select(bubbles.diagram, [_item(bubbles, hit)])
            bpy.ops.ed.undo_push(message="Select")
        POINTER.over = GROUND
        background.redraw()
        panel = {"door": "door", "ground": "palette"}.get(hit.part, "room")
        if event.type == "F2" and edits.selected_rooms(bubbles.diagram):
            panel = "label"
        bpy.ops.wm.call_panel(name=f"HOUSEDIFFUSION_PT_{panel}_popup", keep_open=panel in {"door", "room"})
        return {"FINISHED"}


class HOUSEDIFFUSION_OT_sketch(ToolOperator):
    """Add, select, move, resize and connect bubbles. On the house, lock rooms and move walls and doors"""

    bl_idname = "housediffusion.sketch"
    bl_label = "Sketch"
    action: EnumProperty(items=[(name, name.title(), "") for name in ("PRESS", *_KEYED)], options=UNSAVED)

    def invoke(self, context: Any, event: Event) -> Outcome:
        self.gesture: gestures.Gesture | None = None
        self.pressed_at = _pixel(event)
        self.extend = event.shift
        root = active_root(context)
        if self.action != "PRESS" and not (root and edits.selected_rooms(diagram_of(root))):
            return {"PASS_THROUGH"}  # the key keeps its meaning for objects
        if not (context.space_data.overlay.show_overlays and the_root(context).visible_get()):
            self.report({"WARNING"}, "The bubbles are hidden: turn on overlays, and unhide the house's root")
            return {"CANCELLED"}
        bubbles = _bubbles(context)
        if bubbles.plane.point(self.pressed_at) is None:
            self.report({"WARNING"}, "Point at the ground: look at it from above")
            return {"CANCELLED"}
        self.hit = _hit(context, self.pressed_at)
        POINTER.over = GROUND
        POINTER.region = context.region.as_pointer()
        if self.action != "PRESS":
            self._begin(context, _KEYED[self.action](bubbles, self.pressed_at))
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Event) -> Outcome:
        ending = "RELEASE" if self.action == "PRESS" else "PRESS"
        if event.type in {"ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE"}:
            self.cancel(context)
            return {"CANCELLED"}
        if event.type in {"LEFTMOUSE", "RET", "NUMPAD_ENTER", "SPACE"} and event.value == ending:
            self._follow(context, event)
            step = self.gesture.confirm() if self.gesture else self._click(context)
            self._end(context)
            bpy.ops.ed.undo_push(message=step)
            return {"FINISHED"}
        if event.type.startswith(NAVIGATION):
            return {"PASS_THROUGH"}
        if event.type in {"MOUSEMOVE", "LEFT_CTRL", "RIGHT_CTRL"}:
            self._follow(context, event)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self.gesture:
            self.gesture.cancel()
        self._end(context)

    def _follow(self, context: Any, event: Event) -> None:
        preferences = context.preferences
        threshold = preferences.inputs.drag_threshold_mouse * preferences.system.ui_scale
        if not self.gesture and math.dist(_pixel(event), self.pressed_at) > threshold:
            self._begin(context, self._drag(_bubbles(context)))
        if self.gesture:
            self.gesture.follow(_bubbles(context), _pixel(event), event.ctrl)
            context.area.tag_redraw()

    def _drag(self, bubbles: Bubbles) -> gestures.Gesture:
        part, place = self.hit
        if part == "rim":
            return gestures.Connect(bubbles, self.pressed_at, place)
        if part in {"wall", "opening"} and drag_task.can_follow(bubbles.diagram.root):
            return house_gestures.Slide(bubbles, self.pressed_at, self.hit)
        if part != "room":
            return gestures.BoxSelect(bubbles, self.pressed_at, self.extend)
        if not _item(bubbles, self.hit).select:
            edits.select(bubbles.diagram, [_item(bubbles, self.hit)])
        if len(edits.selected_rooms(bubbles.diagram)) > 1:
            return gestures.Move(bubbles, self.pressed_at)
        return gestures.Drag(bubbles, self.pressed_at, place)

    def _click(self, context: Context) -> str:
        bubbles = _bubbles(context)
        diagram = bubbles.diagram
        if self.hit == GROUND:
            if not self.extend:
                gestures.place_room(bubbles, self.pressed_at, new_type(context).name)
                return "Add Room"
        elif self.hit.part == "built_room":
            locks.toggle(the_root(context), [_item(bubbles, self.hit).name])
            return "Lock or Unlock Room"
        elif self.hit.part in {"wall", "opening"}:
            edits.select(diagram, [])
        elif self.extend:
            item = _item(bubbles, self.hit)
            others = [other for other in (*diagram.rooms, *diagram.doors) if other.select and other != item]
            edits.select(diagram, others if item.select else [*others, item])
        else:
            edits.select(diagram, [_item(bubbles, self.hit)])
        return "Select"

    def _begin(self, context: Any, gesture: gestures.Gesture) -> None:
        if gesture.reshapes_house and options_of(context).live and drag_task.can_follow(the_root(context)):
            gesture = house_gestures.Live(gesture)
        self.gesture = gesture
        confirm = ("MOUSE_LMB", "Release to Confirm" if self.action == "PRESS" else "Confirm")
        hints = (confirm, ("EVENT_ESC", "Cancel"), *gesture.hints)
        context.workspace.status_text_set(lambda header, _: draw_hints(header.layout, hints))

    def _end(self, context: Any) -> None:
        POINTER.new_door = POINTER.box = POINTER.slide = None
        context.workspace.status_text_set(None)
        background.redraw()


CLASSES = (HOUSEDIFFUSION_OT_hover, HOUSEDIFFUSION_OT_context_menu, HOUSEDIFFUSION_OT_sketch)
