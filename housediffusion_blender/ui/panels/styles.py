"""The panels for a house's style and materials, and for the designer's kit."""

from typing import Any

from ...catalog.settings import OWN
from ...catalog.styles import style_of
from ...house.surfaces import purpose_of
from ...scene.design import built_units, settings_of
from ...scene.modules import read_modules
from ...scene.records import record_of, root_above
from .house import HouseSubpanel
from .widgets import BOXED, field, paragraph


class HOUSEDIFFUSION_PT_house_style(HouseSubpanel):
    bl_label = "Style"

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        layout = self.editable(root)
        if settings.style == OWN:
            layout.label(text=style_of(settings_of(root)).label, icon="FILE", translate=False)
        row = layout.row(align=True)
        row.operator("housediffusion.load_style", text="Load", icon="FILEBROWSER")
        row.operator("housediffusion.save_style", text="Save", icon="FILE_TICK")
        layout.prop(settings, "style_sizes")
        field(layout, settings, "foundation")
        self._draw_materials(layout.box(), context.active_object, root)

    def _draw_materials(self, box: Any, active: Any, root: Any) -> None:
        record = record_of(active) if root_above(active) == root else None
        if not (record and record.roles):
            box.label(text="Click a part to replace its materials", icon="RESTRICT_SELECT_OFF")
            return
        column = box.column(align=True)
        for role, slot in zip(record.roles, active.material_slots, strict=False):
            row = column.split(factor=0.4, align=True)
            row.label(text=purpose_of(role).partition("_")[2].replace("_", " ").capitalize(), translate=False)
            name = slot.material.name if slot.material else ""
            row.operator("housediffusion.replace_material", text=name, icon="MATERIAL", translate=False).role = role


class HOUSEDIFFUSION_PT_house_kit(HouseSubpanel):
    bl_label = "Kit"

    def draw_house(self, context: Any, root: Any, settings: Any) -> None:
        layout = self.editable(root)
        layout.prop(settings, "module_collection")
        field(layout, settings, "grid")
        if settings.module_collection:
            sizes = settings_of(root)
            kit = read_modules(settings.module_collection, built_units(root))
            for fault in kit.faults(sizes.grid, sizes.storey_height):
                paragraph(layout.box(), context, fault, "ERROR", margin=BOXED)
            self.layout.operator("housediffusion.export_kit_list", icon="EXPORT")
        else:
            column = layout.column(align=True)
            for name in ("door_object", "window_object"):
                field(column, settings, name)
        layout.operator("housediffusion.rebuild_house")


CLASSES = (HOUSEDIFFUSION_PT_house_style, HOUSEDIFFUSION_PT_house_kit)
