"""Pieces of layout that several panels use."""

from typing import Any

from bpy.types import Context, Panel

from ...editor.properties import Diagram, diagram_of
from ...scene.roots import active_root
from ..viewport.canvas import wrapped
from ..viewport.overlay import TAB
from ..viewport.view import ui_scale

# Unscaled pixels of the sidebar's width that a paragraph cannot use.
MARGIN = 78
BOXED = 88  # in a box
ICON = 20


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


class Popup(Panel):
    """Opened in the viewport."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_ui_units_x = 13
    layout: Any


def active_diagram(context: Context) -> Diagram:
    """For what is drawn only when there is a house."""
    root: Any = active_root(context)
    return diagram_of(root)


def paragraph(
    layout: Any, context: Any, text: str, icon: str = "NONE", alert: bool = False, margin: int = MARGIN
) -> None:
    """Blender's labels do not wrap."""
    column = layout.column(align=True)
    column.alert = alert
    column.scale_y = 0.8
    has_icon = icon != "NONE"
    size = context.preferences.ui_styles[0].widget.points * ui_scale(context)
    width = context.region.width - (margin + ICON if has_icon else margin) * ui_scale(context)
    for row, line in enumerate(wrapped(text, size, width)):
        column.label(text=line, icon="BLANK1" if row and has_icon else icon, translate=False)


def progress_bar(layout: Any, progress: float, stage: str, cancel: str) -> None:
    """With a button for the operator `cancel`."""
    row = layout.row(align=True)
    row.scale_y = 1.6
    row.progress(factor=progress, text=stage)
    row.operator(cancel, text="", icon="X")


def property_column(layout: Any) -> Any:
    """Labels on the left, and values on the right."""
    column = layout.column()
    column.use_property_split = True
    column.use_property_decorate = False
    return column


def field(layout: Any, item: Any, name: str, **options: Any) -> None:
    """A property, in the scene's units if it is a length or an area."""
    in_units = f"{name}_field"
    layout.prop(item, in_units if in_units in item.bl_rna.properties else name, **options)


def optional_number(layout: Any, item: Any, name: str, label: str) -> None:
    """A checkbox, and the number if it is ticked."""
    row = layout.row(align=True, heading=label)
    row.prop(item, f"use_{name}", text="")
    if getattr(item, name) > 0:
        field(row, item, name, text="")
    else:
        note = row.row()
        note.active = False
        note.label(text="Automatic")
