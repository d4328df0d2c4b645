"""The toolbar tool: its keys, its settings and its hints in the status bar."""

from typing import Any

import bpy
from bpy.types import Context, UILayout, WorkSpaceTool

from ...editor.properties import options_of
from ..fields import new_type
from ..swatches import swatch
from .overlay import TOOL, tool_is_active

Hints = tuple[tuple[str, str], ...]  # icons and words for the status bar
HINTS = (
    ("MOUSE_LMB", "Add / Select"),
    ("MOUSE_LMB_DRAG", "Move"),
    ("MOUSE_LMB_DRAG", "From Rim: Door / Entrance"),
    ("EVENT_S", "Area"),
    ("EVENT_P", "Pin"),
    ("EVENT_L", "Lock"),
    ("EVENT_SHIFT EVENT_D", "Duplicate"),
    ("EVENT_X", "Delete"),
)


def _key(operator: str, key: str, value: str = "PRESS", action: str = "", **modifiers: bool) -> tuple[str, Any, Any]:
    properties = {"properties": [("action", action)]} if action else None
    return f"housediffusion.{operator}", {"type": key, "value": value, **modifiers}, properties


class SketchTool(WorkSpaceTool):
    bl_idname = TOOL
    bl_label = "Bubble Diagram"
    bl_description = "Click to add a room, drag to move it, drag from its rim for a door"
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_icon = "ops.gpencil.primitive_circle"
    bl_keymap = (
        _key("hover", "MOUSEMOVE", "ANY", any=True),
        _key("sketch", "LEFTMOUSE", action="PRESS"),
        _key("sketch", "LEFTMOUSE", action="PRESS", shift=True),
        _key("sketch", "G", action="MOVE"),
        _key("sketch", "S", action="RESIZE"),
        _key("sketch", "D", action="DUPLICATE", shift=True),
        _key("delete_selected", "X"),
        _key("delete_selected", "DEL"),
        _key("connect_selected", "F"),
        _key("toggle_pins", "P"),
        _key("toggle_locks", "L"),
        _key("show_storey", "PAGE_UP", action="UP"),
        _key("show_storey", "PAGE_DOWN", action="DOWN"),
        _key("select_all", "A", action="SELECT"),
        _key("select_all", "A", action="DESELECT", alt=True),
        _key("context_menu", "RIGHTMOUSE"),
        _key("context_menu", "F2"),
        _key("frame", "HOME"),
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, tool: Any) -> None:
        adds = new_type(context)
        layout.label(text="Click Adds:")
        layout.operator("housediffusion.choose_type", text=adds.label, icon_value=swatch(adds), translate=False)
        layout.prop(options_of(context), "live")


def pick_up(context: Context, tool: str = TOOL) -> None:
    """Make a tool the active one, where there is a viewport."""
    if context.area and context.area.type == "VIEW_3D" and context.mode == "OBJECT":
        bpy.ops.wm.tool_set_by_id(name=tool)


def draw_hints(layout: Any, hints: Hints) -> None:
    """Keys and what they do, as the status bar shows them."""
    for icons, words in hints:
        row = layout.row(align=True)
        *modifiers, last = icons.split()
        for icon in modifiers:
            row.label(icon=icon)
        if last in {"EVENT_CTRL", "EVENT_ESC"} and bpy.app.version >= (4, 3):  # a wide key cap
            row.label(icon=last)
            row.label(text=f"   {words}")
        else:
            row.label(text=words, icon=last)


def _draw_status(header: Any, context: Context) -> None:
    if tool_is_active(context) and not context.window.modal_operators:  # type: ignore[union-attr]
        draw_hints(header.layout, HINTS)
        header.layout.separator(factor=4)


def register() -> None:
    bpy.utils.register_tool(SketchTool, separator=True)
    bpy.types.STATUSBAR_HT_header.prepend(_draw_status)


def unregister() -> None:
    bpy.types.STATUSBAR_HT_header.remove(_draw_status)
    bpy.utils.unregister_tool(SketchTool)
