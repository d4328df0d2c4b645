"""Setting up the server and examining it: background work that belongs to no house."""

from collections.abc import Callable
from contextlib import closing

import bpy

from ..client import doctor, environment
from ..client.steps import Failure, Json, Steps, finish
from . import background
from .checks import CHECKS
from .connection import SERVER, chosen_options, chosen_program, preferences, server_folder

OFFLINE = "Online access is off in Blender's preferences, under System"


class Upkeep:
    """One piece of work at a time, and what the last one found."""

    def __init__(self) -> None:
        self._steps: Steps[None] | None = None
        self.progress, self.stage, self.failure = 0.0, "", ""
        self.findings: list[Json] = []

    @property
    def running(self) -> bool:
        return self._steps is not None

    def start(self, work: Callable[[], Steps[None]], in_background: bool) -> None:
        self.progress, self.stage, self.failure, self.findings = 0.0, "Starting", "", []
        if in_background:
            self._steps = self._supervised(work)
            background.start(self._steps)
        else:
            finish(work())

    def cancel(self) -> None:
        if self._steps:
            self._steps.close()
        self._steps = None

    def set_up(self) -> Steps[None]:
        SERVER.stop()  # it may be running from the environment that is about to be replaced
        with closing(environment.set_up(server_folder(), chosen_recipe(), self._show_progress)) as steps:
            for _ in steps:
                if not bpy.app.online_access:
                    raise Failure(f"The server was not set up. {OFFLINE}.")
                yield
        preferences().program = ""
        SERVER.stop()
        CHECKS.reset()

    def examine(self) -> Steps[None]:
        try:
            self._show_progress(0.1, "Examining the installation")
            self.findings = yield from doctor.examine(chosen_program(), chosen_options())
            self._show_progress(0.7, "Calling the server")
            ok, detail = True, f"It answers, and is version {(yield from SERVER.health())['version']} like the add-on."
        except Failure as failure:
            ok, detail = False, str(failure)
        self.findings.append({"name": "Server", "ok": ok, "detail": detail, "cure": ""})

    def _show_progress(self, progress: float, stage: str) -> None:
        if (progress, stage) != (self.progress, self.stage):
            self.progress, self.stage = progress, stage
            background.redraw()

    def _supervised(self, work: Callable[[], Steps[None]]) -> Steps[None]:
        try:
            yield from work()
        except Failure as failure:
            self.failure = str(failure)
        finally:
            self._steps = None
            background.redraw()


def chosen_recipe() -> Json:
    return environment.recipe(environment.has_nvidia_gpu() and getattr(preferences(), "use_nvidia", False))


UPKEEP = Upkeep()
