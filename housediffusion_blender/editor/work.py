"""What the tasks do. Each changes the scene only once the server has answered, in one undo step."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import bpy
from bpy.types import Object

from ..client.steps import Failure, Json, Steps, finish
from ..export import batch
from ..plan.errors import HouseError
from ..scene.roots import prepare
from . import background, document, ground, naming, storeys, variants
from .arrange import Layout, arrange
from .checks import CHECKS
from .connection import SERVER
from .playback import play
from .properties import diagram_of, variants_of
from .tasks import Task

LARGEST_FILE = 4 << 20  # bytes; the server's own limit is lower


def read_diagram(path: Path, even_with_problems: bool) -> Steps[Json]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise Failure("it is too large to be a diagram.")
        answer = yield from SERVER.check(content)
        if not answer.get("diagram") or (answer["problems"] and not even_with_problems):
            raise Failure(" ".join(problem["message"] for problem in answer["problems"]))
    except OSError as error:
        raise Failure(f"{path.name}: {error.strerror}.") from error
    except Failure as failure:
        raise Failure(f"{path.name}: {failure}") from failure
    return answer["diagram"]


def replace_diagram(root: Object, new: Json, layout: Layout) -> None:
    document.load(diagram_of(root), new, layout)
    ground.make_way(root)
    storeys.cut_house(root)


def import_diagram(task: Task, path: Path, even_with_problems: bool, then: Callable[[Object], None]) -> Steps[str]:
    new = yield from read_diagram(path, even_with_problems)
    layout = yield from arrange(new)
    yield from task.safe_moment()
    replace_diagram(task.root, new, layout)
    task.record_undo_step()
    then(task.root)
    return ""


def request_for(root: Object, **changes: object) -> Json:
    settings = variants_of(root)
    return {
        "diagram": document.as_document(diagram_of(root)),
        "count": settings.count,
        "seed": settings.seed,
        **changes,
    }


def draw_plans(task: Task, request: Json) -> Steps[tuple[list[Json], str]]:
    """The plans, and why there are fewer than asked for, if so."""
    titles = naming.titles_in(diagram_of(task.root))
    try:
        job = yield from SERVER.generate(request, task.show_progress)
    except Failure as failure:
        raise Failure(naming.reworded(str(failure), titles)) from failure
    CHECKS.trouble = ""
    return job["plans"], naming.reworded(job.get("message") or "", titles)


def generate(
    task: Task, request: Json, keep_shown: bool = False, origin: str = "", then: Callable[[Object], None] | None = None
) -> Steps[str]:
    asked = document.fingerprint(document.as_document(diagram_of(task.root)))
    plans, notice = yield from draw_plans(task, request)
    if task.in_background and (frames := plans[0]["source"].get("trace")):
        yield from play(task, plans[0], frames)
    if task.in_background and not (keep_shown or request.get("raw")):
        with suppress(HouseError):  # building it will say so, once the plans are stored
            yield from background.sliced(prepare(task.root, plans[0]))
    yield from task.safe_moment()
    root = task.root
    best = variants.store(root, plans, request, asked, keep_shown, origin)
    variants_of(root).seed = request["seed"]
    ground.make_way(root)
    try:
        if not variants_of(root).shown:
            variants.show(root, best)
        storeys.cut_house(root)
    finally:  # the plans are kept even if the house's settings cannot build the best
        task.record_undo_step()
    if then:
        then(root)
    return notice


def add_to_street(root: Object, plans: list[Json]) -> None:
    """Each new house gets the diagram too, so that it can be taken further by itself."""
    for neighbour, plan in zip(batch.lay_out_street(bpy.context, root, plans), plans, strict=True):
        replace_diagram(neighbour, plan["diagram"], finish(arrange(plan["diagram"])))


def make_batch(task: Task, request: Json, make: Callable[[Object, list[Json]], object], where: str) -> Steps[str]:
    """One house a step, so that the interface breathes and Cancel works."""
    plans, notice = yield from draw_plans(task, request)
    variants_of(task.root).seed = request["seed"]  # the next batch goes on from it
    for number, plan in enumerate(plans):
        task.show_progress(number / len(plans), f"House {number + 1} of {len(plans)}")
        yield
        yield from task.safe_moment()
        make(task.root, [plan])
        task.has_changed_scene = True
    task.record_undo_step()
    return f"Made {len(plans)} of {request['count']} houses {where}. {notice}".strip()
