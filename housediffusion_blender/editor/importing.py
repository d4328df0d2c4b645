"""Bringing a diagram or a finished plan into a house. Each is one undo step, and a bad file changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bpy.types import Object

from ..client.steps import Failure, Json, Steps
from ..plan.errors import HouseError
from ..plan.reading import read_plan
from ..scene.roots import show_plan
from . import document, ground, storeys, variants
from .arrange import Arrangement, arrange, parted
from .connection import SERVER
from .polygons import point_inside
from .properties import diagram_of
from .summaries import IMPORTED
from .tasks import Task

LARGEST_FILE = 4 << 20  # bytes; the server's own limit is lower


@dataclass(frozen=True)
class Import:
    """What a file held, ready to be put on a house."""

    diagram: Json
    arrangement: Arrangement
    plan: Json | None = None

    def put_on(self, root: Object) -> None:
        """The house's own types stay, but for those whose names the file uses in its own sense."""
        if self.plan:  # first, since it may fail
            show_plan(root, self.plan)
        used = {room["type"] for room in self.diagram["rooms"]}
        kept = {name: definition for name, definition in diagram_of(root).own_types.items() if name not in used}
        replace_diagram(root, {**self.diagram, "types": kept | self.diagram.get("types", {})}, self.arrangement)
        if self.plan:
            keep_plan(root, self.plan)


def read_diagram_file(path: Path, even_with_problems: bool) -> Steps[Import]:
    """Raises a Failure that names the file."""
    with _naming(path):
        answer = yield from SERVER.check(_content(path))
        if not answer.get("diagram") or (answer["problems"] and not even_with_problems):
            raise Failure(" ".join(problem["message"] for problem in answer["problems"]))
    arrangement = yield from arrange(answer["diagram"])
    return Import(answer["diagram"], arrangement)


def read_plan_file(path: Path) -> Steps[Import]:
    """A plan without a diagram gets one of its own rooms and doors. Raises a Failure that names the file."""
    with _naming(path):
        plan = yield from SERVER.read_plan(_content(path))
        read_plan(plan)
    plan.get("source", {}).pop("trace", None)
    arrangement = yield from arrange_like(plan["diagram"], plan["rooms"])
    return Import(plan["diagram"], arrangement, plan)


def arrange_like(diagram: Json, built_rooms: list[Json]) -> Steps[Arrangement]:
    """Bubbles that have no position lie as their rooms do."""
    middles = {room["id"]: point_inside(room["polygon"]) for room in built_rooms}
    free = [room for room in diagram["rooms"] if not room.get("at")]
    points: dict[str, list[float]] = {}
    for storey in {room.get("storey", 0) for room in free}:
        points |= parted(diagram, {room["id"]: middles[room["id"]] for room in free if room.get("storey", 0) == storey})
    rooms = [{**room, "at": points.get(room["id"]) or room["at"]} for room in diagram["rooms"]]
    return arrange({**diagram, "rooms": rooms})


def import_in_background(task: Task, reading: Steps[Import], then: Callable[[Object], None]) -> Steps[str]:
    """The work of a task. `then` is given the house."""
    found = yield from reading
    yield from task.safe_moment()
    found.put_on(task.root)
    task.record_undo_step()
    then(task.root)
    return ""


def replace_diagram(root: Object, new: Json, arrangement: Arrangement) -> None:
    """The house and its variants stay."""
    document.load(diagram_of(root), new, arrangement)
    ground.make_way(root)
    storeys.cut_house(root)


def keep_plan(root: Object, plan: Json, origin: str = IMPORTED) -> None:
    """Make the plan that a house stands as into a starred variant, since no seed draws it again."""
    asked = document.fingerprint(document.as_document(diagram_of(root)))
    variants.keep_derived(root, plan, origin, asked)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise Failure("it is too large to be a diagram or a plan.")
    return content


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"{path.name}: {error.strerror}.") from error
    except (Failure, HouseError) as failure:
        raise Failure(f"{path.name}: {failure}") from failure
