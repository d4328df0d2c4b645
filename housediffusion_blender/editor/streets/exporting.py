"""Exporting a scene's streets. Each building is made a house for just the step that writes it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import bpy

from ...client.steps import Failure, Steps
from ...export.godot.project import Level, write_project
from ...export.options import NO_INTERIOR, ExportOptions
from ...export.street import export_street
from ...scene.buildings import dress_like, house_from
from ...scene.copies import remove_house
from ...scene.paving import paving_of
from ...scene.plots import buildings_in, is_plot, streets_in
from ...scene.tree import Object
from ...scene.watch import unwatched
from .. import playing
from ..tasks import Task

LEVEL_NAME = "street"


def on_show(scene: Any) -> list[Object]:
    """The buildings that an export has."""
    return [obj for obj in buildings_in(scene) if obj.visible_get()]


def write(task: Task, path: Path, options: ExportOptions) -> Steps[str]:
    """The work of a task: one file, or a Godot project."""
    street = _Street(task)
    yield from street.stepped(
        lambda roots: export_street(bpy.context, roots, path, street.ground, options, street.scenery)
    )
    return f"Wrote {path}."


def play(task: Task, options: ExportOptions) -> Steps[str]:
    """The work of a task: a Godot project, which is then started."""
    street, path = _Street(task), playing.project_path()

    def project(roots: Iterator[Object]) -> Generator[None, None, Level]:
        return write_project(bpy.context, roots, path, LEVEL_NAME, street.ground, options, street.scenery)

    level = yield from street.stepped(project)
    task.show_progress(1, "Importing in Godot")
    return (yield from playing.start(level))


class _Street:
    """What is on show of a scene's streets."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._buildings = on_show(task.root)
        grounds = [obj.housediffusion_plot.ground for obj in self._buildings]
        grounds = [ground for ground in dict.fromkeys(grounds) if ground and ground.users_scene]
        roads = [obj for street in streets_in(task.root) for obj in street.all_objects if paving_of(obj)]
        self.ground = grounds[0] if grounds else None
        self.scenery = [*grounds[1:], *(road for road in roads if road.visible_get())]

    def stepped(self, export: Callable[[Iterator[Object]], Any]) -> Steps[Any]:
        """An export's steps and its result. No house that was made for it is in the scene between two steps."""
        made = ExitStack()
        with closing(export(self._roots(made))) as steps:
            while True:
                yield from self._task.safe_moment()
                try:
                    with unwatched(), made:
                        next(steps)
                except StopIteration as end:
                    return end.value
                except ReferenceError as error:
                    raise Failure("Nothing was written, since a part of the street was deleted meanwhile.") from error
                yield

    def _roots(self, made: ExitStack) -> Iterator[Object]:
        for number, obj in enumerate(self._buildings):
            self._task.show_progress(number / len(self._buildings), f"Exporting {number + 1} of {len(self._buildings)}")
            if not is_plot(obj):
                yield obj
                continue
            root = house_from(obj, self._task.root.collection, obj.name.replace(" ", "_"))
            made.callback(remove_house, root)
            dress_like(root, obj)
            if not obj.housediffusion_plot.enterable:
                root[NO_INTERIOR] = True
            yield root
