"""The panels for a built house: its look and export, its sizes, the designer's kit, and their edits."""

from typing import Any

from bpy.types import Context, UIList

from ...catalog.settings import FINISHED, PLAIN
from ...catalog.styles import style_of
from ...export.engines import ENGINES, engine_name
from ...scene.design import built_units, room_key, settings_of, units_per_metre
from ...scene.edits import plan_key
from ...scene.leaving import deleted_parts
from ...scene.recovery import why_not_bring_back
from ...scene.roots import active_root, why_read_only
from ...scene.tree import lineage
from .widgets import BOXED, SidebarPanel, field, paragraph

_FORMATS = {".glb": "glTF", ".fbx": "FBX", ".obj": "OBJ"}
_ROWS = 4  # of a list, before it scrolls


class _HousePanel(SidebarPanel):
    @classmethod
    def poll(cls, context: Context) -> bool:
        root = active_root(context)
        return bool(root and root.housediffusion_house.plan)

    def draw(self, context: Context) -> None:
        root: Any = active_root(context)
        self.draw_house(context, root, root.housediffusion_house)

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        raise NotImplementedError

    def editable(self, root: Any) -> Any:
        """A column that is greyed out for a house that cannot be changed."""
        column = self.layout.column()
        column.enabled = not why_read_only(root)
        return column


class HouseSubpanel(_HousePanel):
    bl_parent_id = "HOUSEDIFFUSION_PT_house"
    bl_options = {"DEFAULT_CLOSED"}


def _fields(layout: Any, settings: Any, *names: str) -> Any:
    column = layout.column(align=True)
    for name in names:
        field(column, settings, name)
    return column


class HOUSEDIFFUSION_PT_house(_HousePanel):
    bl_label = "House"
    bl_order = 50

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        self._draw_notices(context, root, settings)
        column = self.editable(root)
        column.prop(settings, "preset")
        column.row().prop(settings, "look", expand=True)
        row = column.row(align=True)
        row.active = settings.look == FINISHED
        row.prop(settings, "style", text="")
        row.prop(settings, "style_seed")
        column.prop_menu_enum(settings, "roof", text=f"Roof: {settings_of(root).roof.title()}")
        row = column.row()
        row.prop(settings, "cutaway")
        if "storey_1" in settings.parts or "basement_1" in settings.parts:
            row.prop(settings, "top_storey", text="Up to Storey")
        export = self.layout.column(align=True)
        name = engine_name(root)
        label = ENGINES[name].label if name in ENGINES else name
        choice = export.row(align=True)
        choice.enabled = column.enabled
        choice.operator_menu_enum("housediffusion.choose_engine", "engine", text=f"Engine: {label}")
        row = export.row(align=True)
        for suffix, text in _FORMATS.items():
            row.operator("housediffusion.export_house", text=text, icon="EXPORT").suffix = suffix
        row = self.layout.row(align=True)
        row.scale_y = 1.3
        row.operator("housediffusion.walk", icon="ARMATURE_DATA")
        row.operator("housediffusion.play", icon="PLAY")
        row.operator("housediffusion.play_in_folder", text="", icon="FILE_FOLDER")

    def _draw_notices(self, context: Any, root: Any, settings: Any) -> None:
        if reason := why_read_only(root):
            paragraph(self.layout, context, f"{reason}. It exports as it is.", "LINKED")
        elif built_units(root) != units_per_metre(root):
            box = self.layout.box()
            paragraph(box, context, "The scene's unit scale has changed.", "INFO", margin=BOXED)
            box.operator("housediffusion.rebuild_house")
        if settings.problem:
            paragraph(self.layout.box(), context, settings.problem, alert=True, margin=BOXED)


class HOUSEDIFFUSION_UL_set_aside(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, settings: Any, entry: Any, _icon: Any, _owner: Any, _name: Any, index: int
    ) -> None:
        row = layout.row(align=True)
        is_here = entry.plan == plan_key(settings.plan)
        name = row.row()
        name.active = is_here  # those of other variants are dimmed
        name.label(text=entry.name, icon="EDITMODE_HLT" if entry.mesh else "OBJECT_ORIGIN", translate=False)
        back = row.row(align=True)
        back.enabled = not why_not_bring_back(settings.id_data, index)
        back.operator("housediffusion.bring_back_edit", text="", icon="LOOP_BACK").index = index
        row.operator("housediffusion.discard_set_aside", text="", icon="TRASH").index = index


class HOUSEDIFFUSION_UL_deleted_parts(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Any, settings: Any, entry: Any, _icon: Any, _owner: Any, _name: Any
    ) -> None:
        row = layout.row(align=True)
        row.label(text=entry.name, icon="X", translate=False)
        row.operator("housediffusion.restore_parts", text="", icon="LOOP_BACK").part = entry.name

    def filter_items(self, context: Any, settings: Any, name: Any) -> Any:
        deleted = set(deleted_parts(settings.id_data))
        return [self.bitflag_filter_item if entry.name in deleted else 0 for entry in settings.parts], []


class HOUSEDIFFUSION_PT_house_edits(HouseSubpanel):
    bl_label = "Edits"
    bl_options: Any = set()

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        column = self.editable(root)
        if count := len(settings.set_aside):
            column.label(text=f"Set aside: {count}")
            paragraph(column, context, "Each returns when its part has the same shape again.")
            _list(column, "HOUSEDIFFUSION_UL_set_aside", settings, "set_aside", count)
            if count > 1:
                column.operator("housediffusion.bring_back_edit", text="Bring Back All", icon="LOOP_BACK")
        if count := len(deleted_parts(root)):
            column.label(text=f"Deleted: {count}")
            _list(column, "HOUSEDIFFUSION_UL_deleted_parts", settings, "parts", count)
            column.operator("housediffusion.restore_parts", text="Restore All", icon="LOOP_BACK")
        column.operator("housediffusion.discard_house_edits", icon="TRASH")


def _list(layout: Any, kind: str, settings: Any, name: str, count: int) -> None:
    layout.template_list(kind, "", settings, name, settings, f"{name}_index", rows=min(count, _ROWS), maxrows=_ROWS)


class HOUSEDIFFUSION_PT_house_sizes(HouseSubpanel):
    bl_label = "Sizes"

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        layout = self.editable(root)
        _fields(layout, settings, "player_width", "player_height")
        _fields(layout, settings, "scale", "storey_height")
        is_own = not settings.style_sizes or style_of(settings_of(root)).name == PLAIN  # or else the style's are in use
        _fields(layout, settings, "inner_wall")
        _fields(layout, settings, "outer_wall").active = is_own
        _fields(layout, settings, "door_width", "slant_allowance", "door_height", "leaf_angle")
        _fields(layout, settings, "window_scale", "window_height").active = is_own
        _fields(layout, settings, "step_rise", "step_run", "stair_width")
        _fields(layout, settings, "roof_pitch", "eaves").active = is_own and settings.roof != "flat"
        box = layout.box()
        marker = next((obj for obj in lineage(context.active_object) if obj.get("marker") == "room"), None)
        if marker and (room := settings.rooms.get(room_key(marker.get("id", "")))):
            box.label(text=str(marker.get("label", "")), translate=False)
            _fields(box, room, "ceiling_height", "windows")
        else:
            box.label(text="Click a room's floor to set it up", icon="RESTRICT_SELECT_OFF")


CLASSES = (
    HOUSEDIFFUSION_UL_set_aside,
    HOUSEDIFFUSION_UL_deleted_parts,
    HOUSEDIFFUSION_PT_house,
    HOUSEDIFFUSION_PT_house_edits,
    HOUSEDIFFUSION_PT_house_sizes,
)
