"""What the operators share."""

from collections.abc import Callable
from typing import Any

from bpy.types import Context, Object, Operator

from ...client.steps import Failure, Steps
from ...editor import background
from ...editor.properties import FORMAT, Diagram, diagram_of
from ...editor.tasks import Task, task_of
from ...plan.errors import HouseError
from ...scene.roots import active_root, new_root, why_read_only

Outcome = set[Any]
UNSAVED: Any = {"SKIP_SAVE", "HIDDEN"}
# Whether Blender records an undo step for an operator, and lists it in its search.
RECORDED: Any = {"UNDO", "INTERNAL"}
UNRECORDED: Any = {"INTERNAL"}
LISTED: Any = {"UNDO"}
LISTED_UNRECORDED: Any = set()
NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", *(f"NUMPAD_{key}" for key in (*range(10), "PERIOD")))


class HouseOperator(Operator):
    """Greyed out with a reason, and one undo step."""

    bl_options: Any = RECORDED
    modes: tuple[str, ...] = ("OBJECT",)

    @classmethod
    def poll(cls, context: Context) -> bool:
        if reason := cls.why_not(context):
            cls.poll_message_set(reason)
        return not reason

    @classmethod
    def why_not(cls, context: Context) -> str:
        """Why it is greyed out; empty if it is not."""
        if context.mode not in cls.modes:
            return "Switch to Object Mode"
        root = active_root(context)
        if root and (reason := why_read_only(root)):
            return reason
        if root and diagram_of(root).format > FORMAT:
            return "This house was saved by a newer HouseDiffusion. Update the add-on"
        return cls.lacks(root)

    @classmethod
    def lacks(cls, root: Object | None) -> str:
        """What the house must have first."""
        return ""

    def execute(self, context: Context) -> Outcome:
        try:
            self.run(context)
        except (Failure, HouseError) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        background.redraw()
        return {"FINISHED"}

    def run(self, context: Context) -> None:
        """What it does. A Failure or a HouseError is reported."""
        raise NotImplementedError

    def launch(self, root: Object, work: Callable[[Task], Steps[str]]) -> None:
        """In the background if a person asked, at once if a script did."""
        task = Task(root, self.bl_label, work)
        if self.options.is_invoke:
            task.start()
        elif notice := task.run():
            self.report({"INFO"}, notice)


class ReadingOperator(HouseOperator):
    """It changes nothing that a house stores, so it works in any mode and on linked houses."""

    bl_options = UNRECORDED

    @classmethod
    def why_not(cls, context: Context) -> str:
        return cls.lacks(active_root(context))


# Each of these says what an operator lacks; nothing, if the house has it.


def needs_house(root: Object | None) -> str:
    return "" if root else "Start a house first"


def needs_rooms(root: Object | None) -> str:
    return "" if root and diagram_of(root).rooms else "Add a room first"


def needs_plan(root: Object | None) -> str:
    return "" if root and root.housediffusion_house.plan else "Generate a floorplan first"  # type: ignore[attr-defined]


def needs_rest(root: Object | None) -> str:
    """That no task is running on it."""
    task = root and task_of(root)
    return f"{task.name} is still running" if task else ""


def the_root(context: Context) -> Object:
    """The active house, made if the scene has none."""
    return active_root(context) or new_root(context, "House")


def the_diagram(context: Context) -> Diagram:
    """The active house's diagram."""
    return diagram_of(the_root(context))
