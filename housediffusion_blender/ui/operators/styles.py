"""Loading and saving a style, replacing a material, and listing a kit's instances."""

import json
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ...catalog.definitions import CatalogError
from ...catalog.styles import read_style_file, style_file
from ...client.steps import Failure
from ...export.kit_list import kit_list
from ...scene.design import settings_of
from ...scene.replacing import replace_material
from ...scene.settings import configure
from .base import LISTED, UNSAVED, HouseOperator, Outcome, ReadingOperator, needs_plan, the_root
from .files import JsonOperator


class HOUSEDIFFUSION_OT_load_style(JsonOperator, ImportHelper):  # type: ignore[misc]
    """Give this house the style in a file. The house keeps a copy of it"""

    bl_idname = "housediffusion.load_style"
    bl_label = "Load Style"
    bl_options = LISTED
    lacks = staticmethod(needs_plan)

    def run(self, context: Context) -> None:
        try:
            configure(the_root(context), **read_style_file(self.path))
        except CatalogError as error:
            raise Failure(str(error)) from error


class HOUSEDIFFUSION_OT_save_style(JsonOperator, ReadingOperator, ExportHelper):  # type: ignore[misc]
    """Write this house's style, with the roof and sizes that you set, as a file to edit and share"""

    bl_idname = "housediffusion.save_style"
    bl_label = "Save Style"
    lacks = staticmethod(needs_plan)

    def run(self, context: Context) -> None:
        self.write(json.loads(style_file(settings_of(the_root(context)))))


class HOUSEDIFFUSION_OT_export_kit_list(JsonOperator, ReadingOperator, ExportHelper):  # type: ignore[misc]
    """Write the name and place of each module, for an engine that already has the kit"""

    bl_idname = "housediffusion.export_kit_list"
    bl_label = "Export Instance List"
    lacks = staticmethod(needs_plan)

    def run(self, context: Context) -> None:
        self.write(kit_list(the_root(context)))


class HOUSEDIFFUSION_OT_replace_material(HouseOperator):
    """Use a material of yours wherever this one is, in this house or in all"""

    bl_idname = "housediffusion.replace_material"
    bl_label = "Replace Material"
    lacks = staticmethod(needs_plan)

    role: StringProperty(options=UNSAVED)
    material: StringProperty(name="With", description="Leave it empty for the style's own", options={"SKIP_SAVE"})
    everywhere: BoolProperty(name="In All Houses", description="Also in those that you build later")

    def invoke(self, context: Any, _event: Any) -> Outcome:
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, _context: Context) -> None:
        layout: Any = self.layout
        layout.prop_search(self, "material", bpy.data, "materials")
        layout.prop(self, "everywhere")

    def run(self, context: Context) -> None:
        material = bpy.data.materials.get(self.material)
        if self.material and not material:
            raise Failure(f"There is no material '{self.material}'.")
        replace_material(the_root(context), self.role, material, self.everywhere)


CLASSES = (
    HOUSEDIFFUSION_OT_load_style,
    HOUSEDIFFUSION_OT_save_style,
    HOUSEDIFFUSION_OT_export_kit_list,
    HOUSEDIFFUSION_OT_replace_material,
)
