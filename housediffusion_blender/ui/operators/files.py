"""Reading and writing diagrams and plans."""

import json
import tempfile
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Object
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ...client.steps import Failure, Json, finish
from ...editor import work
from ...editor.arrange import arrange
from ...editor.document import as_document
from ...editor.variants import plan_on_show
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
        if not self.filepath or self.path.is_dir():
            raise Failure("Give the file a name.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:  # a full disk leaves the old file whole
                draft = Path(folder) / self.path.name
                draft.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
                draft.replace(self.path)
        except OSError as error:
            raise Failure(f"{self.path} could not be written: {error.strerror}.") from error


class HOUSEDIFFUSION_OT_import_diagram(JsonOperator, ImportHelper):  # type: ignore[misc]
    """Replace this house's diagram with one from a JSON file"""

    bl_idname = "housediffusion.import_diagram"
    bl_label = "Import Diagram"
    lacks = staticmethod(needs_rest)
    even_with_problems: BoolProperty(
        name="Open Unfinished",
        description="Open a diagram that has unreachable rooms or impossible doors, to mend it here",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        path, lenient = self.path, self.even_with_problems
        if self.options.is_invoke:
            tool.pick_up(context)
            then = frame_later(context, from_above=True)
            self.launch(the_root(context), lambda task: work.import_diagram(task, path, lenient, then))
        else:  # a script that fails must not leave an empty house behind
            new = finish(work.read_diagram(path, lenient))
            work.replace_diagram(the_root(context), new, finish(arrange(new)))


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


CLASSES = (HOUSEDIFFUSION_OT_import_diagram, HOUSEDIFFUSION_OT_export_diagram, HOUSEDIFFUSION_OT_export_plan)
