"""Setting up, examining and removing the server: background work that belongs to no house."""

from collections.abc import Callable
from contextlib import closing

import bpy

from ..client import computer, doctor, environment
from ..client.steps import Failure, Json, Steps, finish
from . import background
from .checks import CHECKS
from .connection import (
    SERVER,
    chosen_options,
    chosen_program,
    preferences,
    remove_former_server,
    server_folder,
    wants_gpu,
)

OFFLINE = "Online access is off in Blender's preferences, under System"


class Upkeep:
    """One piece of work at a time, and what the last one found."""

    def __init__(self) -> None:
        self._steps: Steps[None] | None = None
        self.progress = 0.0
        self.stage = ""
        self.failure = ""
        self.findings: list[Json] = []

    @property
    def running(self) -> bool:
        return self._steps is not None

    def start(self, work: Callable[[], Steps[None]], in_background: bool) -> None:
        """Outside the background it runs to its end at once, and raises Failure."""
        self.progress = 0.0
        self.stage = "Starting"
        self.failure = ""
        self.findings = []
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
        """An NVIDIA card that PyTorch could not use gets the small build for the CPU, and a finding that says why."""
        nvidia = _wants_nvidia()
        if nvidia and (obstacle := (yield from computer.nvidia_obstacle())):
            nvidia = preferences().use_gpu = False
            self._find("GPU", False, f"{obstacle} The server uses the CPU.")
        SERVER.stop()  # it may be running from the environment that is about to be replaced
        remove_former_server()
        with closing(environment.set_up(server_folder(), environment.recipe(nvidia), self._show_progress)) as steps:
            for _ in steps:
                if not bpy.app.online_access:
                    raise Failure(f"The server was not set up. {OFFLINE}.")
                yield
        preferences().program = ""
        SERVER.stop()
        CHECKS.reset()

    def remove(self) -> Steps[None]:
        """Remove what `set_up` installed."""
        self._show_progress(0.5, "Removing the server")
        yield from environment.remove(server_folder())

    def examine(self) -> Steps[None]:
        """Run the server's doctor, and then call the server."""
        try:
            self._show_progress(0.1, "Examining the installation")
            self.findings = yield from doctor.examine(chosen_program(), chosen_options(wants_gpu()))
            self._show_progress(0.7, "Calling the server")
            health = yield from SERVER.health()
        except Failure as failure:
            self._find("Server", False, str(failure))
        else:
            self._find("Server", True, f"It answers, and is version {health['version']} like the add-on.")

    def _find(self, name: str, ok: bool, detail: str) -> None:
        self.findings.append({"name": name, "ok": ok, "detail": detail, "cure": ""})

    def _show_progress(self, progress: float, stage: str) -> None:
        if (progress, stage) != (self.progress, self.stage):
            self.progress = progress
            self.stage = stage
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
    """What the preferences ask Set Up Server for. Raises Failure where it cannot be set up."""
    return environment.recipe(_wants_nvidia())


def _wants_nvidia() -> bool:
    return wants_gpu() and environment.has_nvidia_gpu()


UPKEEP = Upkeep()
