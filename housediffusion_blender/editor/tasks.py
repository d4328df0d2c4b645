"""Long work on a house, or on a scene's streets: in the background from the panel, at once from a script."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import bpy
from bpy.types import Object

from ..client.steps import Failure, Steps, finish
from ..plan.errors import HouseError
from . import background
from .connection import SERVER

NO_HOUSE = 0  # stands in for a house that is gone; no object has this number


class Notice(NamedTuple):
    """What a task had to say at its end."""

    text: str
    failed: bool


_active: dict[int, "Task"] = {}
_notices: dict[int, Notice] = {}


class Task:
    """Its work returns a notice for the user, or "". It finds its house afresh each time: undo replaces objects."""

    def __init__(self, root: Object, name: str, work: Callable[["Task"], Steps[str]]) -> None:
        self.name = self.stage = name
        self.progress = 0.0
        self.in_background = False
        self.has_changed_scene = False  # since its last undo step
        self._house = root.session_uid
        self._work = work
        self._steps = self._supervised()

    @property
    def is_active(self) -> bool:
        return _active.get(self._house) is self

    @property
    def root(self) -> Any:
        """Its house's root, or its scene. Raises Failure if that has been deleted."""
        if root := _find(self._house):
            return root
        raise Failure(f"{self.name} was stopped, since its house was deleted.")

    def run(self) -> str:
        """Finish the work before returning. Raises Failure."""
        _dismiss(self._house)
        return finish(self._work(self))

    def start(self) -> None:
        """Begin the work in the background."""
        self.in_background = True
        self._steps = self._supervised()
        _dismiss(self._house)
        _active[self._house] = self
        background.start(self._steps)
        background.redraw()

    def cancel(self) -> None:
        """Stop the work, and its job on the server."""
        self._steps.close()
        if self.is_active:  # it had not taken its first step
            del _active[self._house]
        background.start(SERVER.cancel_abandoned())

    def stop(self) -> None:
        """Cancel it, and record what it has changed so far as an undo step."""
        self.cancel()
        if self.has_changed_scene:
            self.record_undo_step()

    def sliced(self, work: Iterable[object]) -> Steps[None]:
        """Do work that never waits: a slice in each tick, or all at once for a script."""
        if self.in_background:
            yield from background.sliced(work)
        else:
            deque(work, maxlen=0)

    def show_progress(self, progress: float, stage: str) -> None:
        if (progress, stage) != (self.progress, self.stage):
            self.progress = progress
            self.stage = stage
            background.redraw()

    def safe_moment(self) -> Steps[None]:
        """Wait while a change to the scene would land inside another edit's undo step."""
        while self.in_background and (hindrance := _hindrance()):
            self.show_progress(self.progress, hindrance)
            yield

    def _supervised(self) -> Steps[None]:
        try:
            if notice := (yield from self._work(self)):
                _notices[self._house] = Notice(notice, failed=False)
        except (Failure, HouseError) as failure:
            _notices[self._house if _find(self._house) else NO_HOUSE] = Notice(str(failure), failed=True)
            if self.has_changed_scene:
                self.record_undo_step()
        except Exception as error:
            _notices[self._house] = Notice(f"{self.name} failed: {error!r}", failed=True)
            raise
        finally:
            _active.pop(self._house, None)
            background.redraw()

    def record_undo_step(self) -> None:
        """Blender records none for work that ends after its operator."""
        self.has_changed_scene = False
        if self.in_background:
            with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):  # type: ignore[union-attr]
                bpy.ops.ed.undo_push(message=self.name)


def task_of(root: Object) -> Task | None:
    """The task that is running on a house, if any."""
    return _active.get(root.session_uid)


def notice_of(root: Object | None) -> Notice | None:
    """What a house's last task had to say, or else a task whose house is gone."""
    return _notices.get(root.session_uid if root else NO_HOUSE) or _notices.get(NO_HOUSE)


def post_failure(root: Object, message: str) -> None:
    """Show a failure in the panel, where there is no operator to report it."""
    _notices[root.session_uid] = Notice(message, failed=True)


def dismiss_notice(root: Object | None) -> None:
    _dismiss(root.session_uid if root else NO_HOUSE)


def forget_notices() -> None:
    _notices.clear()


def interrupt(cause: str) -> None:
    """Cancel every task, and say why."""
    for task in list(_active.values()):
        task.cancel()
        _notices[NO_HOUSE] = Notice(f"{task.name} was stopped by {cause}.", failed=False)


def _dismiss(house: int) -> None:
    for key in (house, NO_HOUSE):
        _notices.pop(key, None)


def _find(house: int) -> Any:
    scenes = (scene for scene in bpy.data.scenes if scene.session_uid == house)
    roots = (root for root in bpy.data.objects if root.session_uid == house and root.users_scene)
    return next(scenes, None) or next(roots, None)


def _hindrance() -> str:
    if bpy.context.mode != "OBJECT":
        return "Ready: return to Object Mode"
    windows = bpy.context.window_manager.windows  # type: ignore[union-attr]
    running = (operator.bl_idname for window in windows for operator in window.modal_operators)
    return "Ready" if any(name.startswith(("TRANSFORM_OT", "HOUSEDIFFUSION_OT")) for name in running) else ""
