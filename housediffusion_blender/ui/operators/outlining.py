"""Giving a house its footprint, or the outlines of all its rooms."""

from functools import partial
from typing import Any

import bpy
from bpy.types import Context, Event, Object

from ...client.steps import Failure
from ...editor import background, footprint, ground, input_meshes, tracing, work
from ...editor.units import Ruler
from ...scene.design import built_units
from ...scene.roots import rebuild, units_per_metre
from ..viewport import tool
from ..viewport.framing import frame, frame_later
from ..viewport.outline import Outline
from ..viewport.pointer import POINTER
from ..viewport.view import Plane, Viewport
from .base import LISTED, NAVIGATION, HouseOperator, Outcome, needs_rest, the_diagram, the_root

_HINTS = (
    ("MOUSE_LMB", "Corner"),
    ("EVENT_RETURN", "Close"),
    ("EVENT_X", "Remove Last"),
    ("EVENT_CTRL", "No Snapping"),
    ("EVENT_ESC", "Cancel"),
)


class FromObjectOperator(HouseOperator):
    """Reads the active object, also from Edit Mode."""

    bl_options = LISTED
    modes = ("OBJECT", "EDIT_MESH", "EDIT_CURVE")

    @classmethod
    def why_not(cls, context: Any) -> str:
        obj = context.active_object
        if obj and obj.type in {"MESH", "CURVE"} and obj.select_get():
            return super().why_not(context)
        return "Select a mesh, some of its faces, or a curve"

    def run(self, context: Any) -> None:
        obj = context.active_object
        if context.mode != "OBJECT":  # Edit Mode's undo does not know the diagram
            bpy.ops.object.mode_set(mode="OBJECT")
        root = the_root(context)
        if built_units(root) != units_per_metre(root):  # the next plan is built in the scene's present units
            rebuild(root)
        context.view_layer.update()
        self.take(context, obj, root)
        if self.options.is_invoke and input_meshes.would_cover(obj, root):
            obj.hide_set(True)
            self.report({"INFO"}, f"{obj.name} is hidden, so that the house can be seen. Alt-H shows it again")

    def take(self, context: Context, obj: Object, root: Object) -> None:
        """Give the house what the object holds."""
        raise NotImplementedError


class HOUSEDIFFUSION_OT_footprint_from_selection(FromObjectOperator):
    """Fill the selected faces of a mesh, or a whole mesh or curve. A hole becomes a courtyard"""

    bl_idname = "housediffusion.footprint_from_selection"
    bl_label = "Footprint from Selection"

    def take(self, context: Context, obj: Object, root: Object) -> None:
        footprint.take_from(context, obj, root)
        frame(context, root, only_if_cut_off=True)


class HOUSEDIFFUSION_OT_rooms_from_faces(FromObjectOperator):
    """Make a house of a mesh whose faces are rooms, in place of this house's diagram. Materials name the types"""

    bl_idname = "housediffusion.rooms_from_faces"
    bl_label = "Rooms from Faces"
    lacks = staticmethod(needs_rest)

    def take(self, context: Context, obj: Object, root: Object) -> None:
        tracing.take_from(context, obj, root)
        tool.pick_up(context)
        frame(context, root, from_above=True)
        self.launch(root, partial(work.build_traced, then=frame_later(context, only_if_cut_off=True)))


class HOUSEDIFFUSION_OT_draw_footprint(HouseOperator):
    """Click the corners of the outline that the house must fill"""

    bl_idname = "housediffusion.draw_footprint"
    bl_label = "Draw Footprint"
    bl_options = LISTED

    def run(self, context: Context) -> None:
        raise Failure("Drawing needs the pointer in a 3D viewport.")

    def invoke(self, context: Any, event: Event) -> Outcome:
        if not context.area or context.area.type != "VIEW_3D":
            return self.execute(context)
        tool.pick_up(context)
        root = the_root(context)
        if not len(ground.world_corners(root)):
            frame(context, root, from_above=True)
        self.outline = Outline(Ruler.of(root).coarse_step)
        self.view = [region for region in context.area.regions if region.type == "WINDOW"][-1]
        context.workspace.status_text_set(lambda header, _: tool.draw_hints(header.layout, _HINTS))
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Event) -> Outcome:
        if event.type.startswith(NAVIGATION):
            return {"PASS_THROUGH"}
        with context.temp_override(region=self.view):
            plane = Plane(Viewport.of(context), ground.plan_to_world(the_root(context)))
        self.outline.aim(plane, (event.mouse_x - self.view.x, event.mouse_y - self.view.y), snap=not event.ctrl)
        key = event.type if event.value == "PRESS" else ""
        if key in {"ESC", "RIGHTMOUSE"}:
            self.cancel(context)
            return {"CANCELLED"}
        if key in {"RET", "NUMPAD_ENTER", "SPACE"} or (key == "LEFTMOUSE" and self.outline.closing):
            return self._close(context)
        if key == "LEFTMOUSE":
            self.outline.add_corner()
        elif key in {"X", "BACK_SPACE", "DEL"}:
            del self.outline.corners[-1:]
        POINTER.region = self.view.as_pointer()
        POINTER.outline = self.outline.points
        self.view.tag_redraw()
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        POINTER.outline = None
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()
        background.redraw()

    def _close(self, context: Context) -> Outcome:
        try:
            footprint.set_footprint(the_root(context), self.outline.corners)
        except Failure as failure:
            self.report({"WARNING"}, str(failure))
            return {"RUNNING_MODAL"}
        self.cancel(context)
        frame(context, the_root(context), only_if_cut_off=True)
        return {"FINISHED"}


class HOUSEDIFFUSION_OT_clear_footprint(HouseOperator):
    """Forget the footprint, so that the model chooses the house's outline"""

    bl_idname = "housediffusion.clear_footprint"
    bl_label = "Clear Footprint"

    def run(self, context: Context) -> None:
        footprint.clear(the_diagram(context))


CLASSES = (
    HOUSEDIFFUSION_OT_footprint_from_selection,
    HOUSEDIFFUSION_OT_rooms_from_faces,
    HOUSEDIFFUSION_OT_draw_footprint,
    HOUSEDIFFUSION_OT_clear_footprint,
)
