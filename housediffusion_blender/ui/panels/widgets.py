"""Pieces of layout that several panels use."""

from typing import Any

import bpy.utils.previews
import numpy as np
from bpy.types import Context, Panel

from ...catalog.room_types import ROOM_TYPES
from ...editor.properties import diagram_of
from ...scene.roots import active_root
from ..viewport import colours
from ..viewport.canvas import wrapped
from ..viewport.overlay import TAB
from ..viewport.view import ui_scale

BOXED = 88  # the margin of a paragraph in a box
_swatches: list[Any] = []


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB
    layout: Any


class DiagramPanel(SidebarPanel):
    """Shown once the house has rooms."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        root = active_root(context)
        return bool(root and diagram_of(root).rooms)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE", alert: bool = False, margin: int = 78) -> None:
    """Blender's labels do not wrap."""
    column = layout.column(align=True)
    column.alert, column.scale_y = alert, 0.8
    ui, indent = ui_scale(context), icon != "NONE"
    size = context.preferences.ui_styles[0].widget.points * ui
    for row, line in enumerate(wrapped(text, size, context.region.width - (margin + 20 * indent) * ui)):
        column.label(text=line, icon="BLANK1" if row and indent else icon, translate=False)


def progress_bar(layout: Any, progress: float, stage: str, cancel: str) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.6
    row.progress(factor=progress, text=stage)
    row.operator(cancel, text="", icon="X")


def optional_number(layout: Any, item: Any, name: str, label: str) -> None:
    """A checkbox, and the number if it is ticked."""
    row = layout.row(align=True, heading=label)
    row.prop(item, f"use_{name}", text="")
    if getattr(item, name) > 0:
        row.prop(item, name, text="")
    else:
        note = row.row()
        note.active = False
        note.label(text="Automatic")


def type_buttons(layout: Any, owner: Any, name: str, columns: int) -> None:
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
    for room_type, details in ROOM_TYPES.items():
        row = grid.row(align=True)
        row.label(icon_value=swatch(room_type))
        row.prop_enum(owner, name, room_type, text=details.label)


def swatch(room_type: str) -> int:
    """The icon of a room type: a dot in its bubble's colour."""
    return _swatches[0].get(room_type, _swatches[0]["room"]).icon_id


def register() -> None:
    size = 32
    across = np.arange(size) - (size - 1) / 2
    coverage = (0.38 * size - np.hypot(across[:, None], across)).clip(0, 1)
    _swatches.append(bpy.utils.previews.new())
    for room_type in ROOM_TYPES:
        icon = _swatches[0].new(room_type)
        icon.icon_size = size, size
        icon.icon_pixels_float = (coverage[..., None] * colours.of_room(room_type)).ravel()


def unregister() -> None:
    bpy.utils.previews.remove(_swatches.pop())
