"""The tasks of streets. Each belongs to its scene, and is one undo step."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from ...client.steps import Failure, Steps, finish
from ...export.options import NO_INTERIOR
from ...scene.buildings import keep_hidden, open_building, was_changed
from ...scene.plots import has_building, is_plot, plot_record
from ...scene.roots import set_active_root
from ...scene.tree import Object
from ...street.brief import Brief
from ...street.plots import Plot
from .. import importing
from ..summaries import BATCH
from ..tasks import Task
from .building import Builder, Order, order_for
from .laying_out import Site, find_plots, mark_out
from .settings import street_settings


def make_street(task: Task, site: Site, brief: Brief, then: Callable[[np.ndarray], None]) -> Steps[str]:
    """Mark the plots out, and build on them. `then` is given the plots' corners as soon as they are marked."""
    task.show_progress(0, "Laying out plots")
    plots: list[Plot] = []
    yield from task.sliced(find_plots(site, brief, street_settings(task.root).faces == "lots", plots))
    if not plots:
        raise Failure("No building fits along the curve. Lengthen it, or move it clear of other buildings.")
    objects: list[Object] = []
    yield from task.safe_moment()
    task.has_changed_scene = True
    try:
        yield from task.sliced(mark_out(task.root, site, brief, plots, objects))
        orders = [order_for(obj) for obj, plot in zip(objects, plots, strict=True) if not plot.problem]
    except ReferenceError as error:
        raise Failure("The street was stopped, since some of its objects were deleted.") from error
    then(site.units * np.array([(point.real, point.imag, plot.height) for plot in plots for point in plot.outline]))
    problems = [plot.problem for plot in plots if plot.problem]
    return (yield from build_on(task, brief, orders, problems))


def build_on(task: Task, brief: Brief, orders: list[Order], problems: list[str] | None = None) -> Steps[str]:
    """Says how many buildings were made, and why the first plot that failed did."""
    builder = Builder(task, task.root, brief)
    yield from builder.build(orders)
    yield from task.safe_moment()
    task.record_undo_step()
    problems = [*(problems or ()), *builder.problems]
    failed = f"{_counted(len(problems), 'plot')} got none. {problems[0]}" if problems else ""
    return " ".join(filter(None, [f"Made {_counted(builder.made, 'building')}.", failed, _kept_notice(builder.kept)]))


def empty_plots(scene: Any) -> list[Object]:
    return [obj for obj in scene.objects if is_plot(obj) and not has_building(obj)]


def can_be_built_on(obj: Object) -> bool:
    """Whether it is a plot of this file on which a building may be tried."""
    return is_plot(obj) and not (obj.library or obj.override_library or plot_record(obj).is_unfit)


def open_as_house(context: Any, obj: Object) -> str:
    """Make a building the active house, with its diagram. Returns what the designer should know."""
    plan = json.loads(obj.housediffusion_house.plan)
    is_enterable = obj.housediffusion_plot.enterable
    kept = keep_hidden(obj, "opening") if was_changed(obj) else None
    root = open_building(obj)
    if not is_enterable:
        root[NO_INTERIOR] = True
    arrangement = finish(importing.arrange_like(plan["diagram"], plan["rooms"]))
    importing.replace_diagram(root, plan["diagram"], arrangement)
    importing.keep_plan(root, plan, BATCH)
    set_active_root(context, root)
    return _kept_notice([kept.name] if kept else [])


def _kept_notice(names: list[str]) -> str:
    return f"What you had changed is kept, hidden, as {', '.join(names)}." if names else ""


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}" + ("" if count == 1 else "s")
