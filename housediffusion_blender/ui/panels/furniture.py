"""The panel for a house's furniture."""

from typing import Any

from bpy.types import Context, Menu

from ...scene.design import room_key
from ...scene.props import is_locked, room_of
from ...scene.roots import active_root, why_read_only
from .house import HouseSubpanel
from .widgets import field


class HOUSEDIFFUSION_MT_prop_libraries(Menu):
    bl_label = "Load from Library"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        for library in context.preferences.filepaths.asset_libraries:
            entry = layout.operator(
                "housediffusion.load_props", text=library.name, icon="ASSET_MANAGER", translate=False
            )
            entry.filepath = library.path
        layout.operator("housediffusion.load_props", text="File or Folder...", icon="FILEBROWSER")


class HOUSEDIFFUSION_PT_house_furniture(HouseSubpanel):
    bl_label = "Furnish"
    bl_options: Any = set()

    def draw_header(self, context: Context) -> None:
        root: Any = active_root(context)
        self.layout.enabled = not why_read_only(root)
        self.layout.prop(root.housediffusion_house, "furnish", text="")

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        if not settings.furnish:
            return
        layout = self.editable(root)
        column = layout.column(align=True)
        for name in ("prop_density", "prop_seed"):
            field(column, settings, name)
        row = layout.row(align=True)
        row.prop(settings, "prop_collection")
        row.menu("HOUSEDIFFUSION_MT_prop_libraries", text="", icon="ASSET_MANAGER")
        self._draw_room(layout.box(), context.active_object, root, settings)

    def _draw_room(self, box: Any, active: Any, root: Any, settings: Any) -> None:
        room = room_of(active)
        entry = room is not None and settings.rooms.get(room_key(room))
        if not entry:
            box.label(text="Click a room's floor or a prop", icon="RESTRICT_SELECT_OFF")
            return
        box.label(text=room, translate=False)
        column = box.column(align=True)
        for name in ("prop_density", "prop_seed"):
            field(column, entry, name)
        row = box.row(align=True)
        row.operator("housediffusion.reroll_room", text="Re-roll", icon="FILE_REFRESH")
        if active.get("marker") == "prop":
            locked = is_locked(root, active)
            text, icon = ("Locked", "LOCKED") if locked else ("Lock", "UNLOCKED")
            row.operator("housediffusion.lock_props", text=text, icon=icon, depress=locked).unlock = locked


CLASSES = (HOUSEDIFFUSION_MT_prop_libraries, HOUSEDIFFUSION_PT_house_furniture)
