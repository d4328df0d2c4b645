"""The tasks that draw plans. Each changes the scene only once the server has answered, in one undo step."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Object

from ..client.server import OnFirst
from ..client.steps import Failure, Json, Steps, finish
from ..export import batch
from ..plan.errors import HouseError
from ..scene.roots import prepare, show_plan
from . import background, document, ground, storeys, variants
from .arrange import arrange
from .checks import CHECKS
from .connection import SERVER
from .importing import keep_plan, replace_diagram
from .playback import play
from .properties import diagram_of, variants_of
from .summaries import BATCH
from .tasks import Task
from .units import in_designers_words

Afterwards = Callable[[Object], None]  # is given the house


def request_for(root: Object, **changes: object) -> Json:
    """What the server is asked for a house's diagram, seed and number of variants."""
    settings = variants_of(root)
    return {
        "diagram": document.as_document(diagram_of(root)),
        "count": settings.count,
        "seed": settings.seed,
        **changes,
    }


def draw_plans(task: Task, request: Json, on_first: OnFirst | None = None) -> Steps[tuple[list[Json], str]]:
    """The plans, then the closest of those that miss a control; and why too few meet them all, if so."""
    try:
        job = yield from SERVER.generate(request, task.show_progress, on_first)
    except Failure as failure:
        raise Failure(in_designers_words(str(failure), task.root)) from failure
    CHECKS.trouble = ""
    return job["plans"] + job.get("closest", []), in_designers_words(job.get("message") or "", task.root)


def generate(
    task: Task, request: Json, keep_shown: bool = False, origin: str = "", then: Afterwards | None = None
) -> Steps[str]:
    """Draw new variants, and build the best. The one on show stays if it is to, or if the best misses a control.

    A plan that is found well before the others is built at once, and stays on show if it is among them.
    """
    asked = document.fingerprint(document.as_document(diagram_of(task.root)))
    first: Json | None = None

    def show_first(plan: Json) -> Steps[None]:
        nonlocal first
        with suppress(HouseError, Failure):  # the end of the work will say so
            yield from background.sliced(prepare(task.root, plan))
            yield from task.safe_moment()
            task.has_changed_scene = True
            _take(task.root, [plan], request, asked, False, origin)
            first = plan
            if then:
                then(task.root)

    builds_at_once = task.in_background and not (keep_shown or request.get("raw") or request.get("trace"))
    plans, notice = yield from draw_plans(task, request, show_first if builds_at_once else None)
    keep_shown = keep_shown or bool(plans[0].get("misses")) or first in plans
    if task.in_background and (frames := plans[0]["source"].get("trace")):
        yield from play(task, plans[0], frames)
    if task.in_background and not (keep_shown or request.get("raw")):
        with suppress(HouseError):  # building it will say so, once the plans are stored
            yield from background.sliced(prepare(task.root, plans[0]))
    yield from task.safe_moment()
    root = task.root
    try:
        _take(root, plans, request, asked, keep_shown, origin)
    finally:  # the plans are kept even if the house's settings cannot build the best
        task.record_undo_step()
    if then and not first:
        then(root)
    if plans[0].get("misses") and not task.in_background:  # a script must not go on as if it had what it asked for
        raise Failure(notice)
    return notice


def _take(root: Object, plans: list[Json], request: Json, asked: str, keep_shown: bool, origin: str) -> None:
    """Store plans as a house's variants, and build the best if none stays on show."""
    best = variants.store(root, plans, request, asked, keep_shown, origin)
    variants_of(root).seed = request["seed"]
    ground.make_way(root)
    if not variants_of(root).shown:
        variants.show(root, best)
    storeys.cut_house(root)


def build_traced(task: Task, then: Afterwards) -> Steps[str]:
    """Every room is locked, so the server has only to place the doors and windows."""
    plans, _ = yield from draw_plans(task, request_for(task.root, count=1, closest=False))
    yield from task.safe_moment()
    root = task.root
    show_plan(root, plans[0])
    keep_plan(root, plans[0])
    ground.make_way(root)
    storeys.cut_house(root)
    task.record_undo_step()
    then(root)
    return ""


def add_to_street(root: Any, plans: list[Json]) -> None:
    """Each new house gets the diagram too, so that it can be taken further by itself."""
    neighbours: Any = batch.lay_out_street(bpy.context, root, plans)
    for neighbour, plan in zip(neighbours, plans, strict=True):
        replace_diagram(neighbour, plan["diagram"], finish(arrange(plan["diagram"])))
        keep_plan(neighbour, plan, BATCH)
        diagram_of(neighbour).storey = diagram_of(root).storey
        neighbour.housediffusion_house.top_storey = root.housediffusion_house.top_storey  # the diagram reset it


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
