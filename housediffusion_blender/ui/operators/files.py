"""Reading and writing diagrams and plans."""

import json
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Object
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ...client.steps import Failure, Json, Steps, finish
from ...editor import importing
from ...editor.document import as_document
from ...editor.variants import plan_on_show
from ...export.writing import drafted
from ..viewport import tool
from ..viewport.framing import frame_later
from .base import LISTED_UNRECORDED, HouseOperator, ReadingOperator, needs_rest, needs_rooms, the_diagram, the_root


class JsonOperator(HouseOperator):
    bl_options = LISTED_UNRECORDED
    filename_ext = ".json"
    filepath: StringProperty(name="File Path", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    @property
    def path(self) -> Path:
        return Path(bpy.path.abspath(self.filepath))

    def write(self, document: Json | None) -> None:
        """A failure leaves the old file whole."""
        if not self.filepath or self.path.is_dir():
            raise Failure("Give the file a name.")
        with drafted(self.path) as draft:
            draft.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")

    def bring_in(self, context: Context, reading: Steps[importing.Import]) -> None:
        """Put what is read on the active house."""
        if self.options.is_invoke:
            tool.pick_up(context)
            then = frame_later(context, from_above=True)
            self.launch(the_root(context), lambda task: importing.import_in_background(task, reading, then))
        else:  # a script that fails must not leave an empty house behind
            finish(reading).put_on(the_root(context))


class HOUSEDIFFUSION_OT_import_diagram(JsonOperator, ImportHelper):  # type: ignore[misc]
    """Replace this house's diagram with one from a JSON file"""

    bl_idname = "housediffusion.import_diagram"
    bl_label = "Import Diagram"
    lacks = staticmethod(needs_rest)
    even_with_problems: BoolProperty(
        name="Open Unfinished",
        description="Open a diagram that has unreachable rooms or impossible doors, to fix it here",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        self.bring_in(context, importing.read_diagram_file(self.path, self.even_with_problems))


class HOUSEDIFFUSION_OT_import_plan(JsonOperator, ImportHelper):  # type: ignore[misc]
    """Build a plan from a JSON file, as a starred variant. Its diagram takes the place of this house's"""

    bl_idname = "housediffusion.import_plan"
    bl_label = "Import Plan"
    lacks = staticmethod(needs_rest)

    def run(self, context: Context) -> None:
        self.bring_in(context, importing.read_plan_file(self.path))


class HOUSEDIFFUSION_OT_export_diagram(JsonOperator, ReadingOperator, ExportHelper):  # type: ignore[misc]
    """Save this house's diagram as JSON"""

    bl_idname = "housediffusion.export_diagram"
    bl_label = "Export Diagram"
    lacks = staticmethod(needs_rooms)

    def run(self, context: Context) -> None:
        self.write(as_document(the_diagram(context)))


class HOUSEDIFFUSION_OT_export_plan(JsonOperator, ReadingOperator, ExportHelper):  # type: ignore[misc]
    """Save the plan on show as JSON"""

    bl_idname = "housediffusion.export_plan"
    bl_label = "Export Plan"

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        return "" if root and plan_on_show(root) else "Generate a floorplan first"

    def run(self, context: Context) -> None:
        self.write(plan_on_show(the_root(context)))


CLASSES = (
    HOUSEDIFFUSION_OT_import_diagram,
    HOUSEDIFFUSION_OT_import_plan,
    HOUSEDIFFUSION_OT_export_diagram,
    HOUSEDIFFUSION_OT_export_plan,
)
