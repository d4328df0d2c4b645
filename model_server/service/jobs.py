"""The job queue: one worker thread, which owns the model."""

import gc
import logging
import queue
import re
import threading
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from model_server.errors import Failure
from model_server.floorplan.diagram import Document
from model_server.floorplan.plan import Plan
from model_server.pipeline.requests import Request

if TYPE_CHECKING:
    from model_server.pipeline.generate import Generator

MAX_WAITING = 32
IDLE_SECONDS = 60.0  # after which the model leaves memory
MOMENT = 0.2  # seconds
MAX_REMEMBERED = 128  # ended jobs; older ones are forgotten
MAX_REMEMBERED_ROOMS = 20_000  # over all their plans and traced steps


class Job(Document):
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = 0.0
    plans: list[Plan] = []
    message: str | None = None

    @property
    def ended(self) -> bool:
        return self.state not in ("queued", "running")

    def rooms_held(self) -> int:
        return sum(len(plan.rooms) * (1 + len((plan.source and plan.source.trace) or ())) for plan in self.plans)


class QueueFull(Exception):
    pass


class _Cancelled(Exception):
    pass


class Jobs:
    def __init__(self, weights: Path, device: str, idle_seconds: float = IDLE_SECONDS) -> None:
        self.generator: Generator | None = None
        self.model: tuple[str, str] | None = None  # the device and the weights' hash, once they have loaded
        self.trouble: str | None = None  # why the model did not load
        self._weights, self._device = weights, device
        self._idle_seconds = idle_seconds
        self._jobs: dict[str, Job] = {}
        self._waiting: queue.SimpleQueue[tuple[Job, Request]] = queue.SimpleQueue()
        self._lock = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, request: Request) -> str:
        with self._lock:
            if sum(job.state == "queued" for job in self._jobs.values()) >= MAX_WAITING:
                raise QueueFull
            self._forget_old_jobs()
            name = uuid.uuid4().hex
            self._jobs[name] = Job()
            self._waiting.put((self._jobs[name], request))
        return name

    def look_up(self, name: str, cancel: bool = False) -> Job | None:
        """A job that has not ended is given a moment to, so that its plans arrive without waiting for another poll."""
        with self._lock:
            if job := self._jobs.get(name):
                self._update(job, **({"state": "cancelled"} if cancel else {}))
                self._lock.wait_for(lambda: job.ended, MOMENT)
            return job and job.model_copy()

    def _forget_old_jobs(self) -> None:
        ended, rooms = [name for name, job in self._jobs.items() if job.ended], 0
        for newer, name in enumerate(reversed(ended)):
            if newer >= MAX_REMEMBERED or rooms > MAX_REMEMBERED_ROOMS:
                del self._jobs[name]
            else:
                rooms += self._jobs[name].rooms_held()

    def _work(self) -> None:
        try:
            self._loaded()
        except Exception as error:
            self.trouble = _explained(error)
        while True:
            try:
                self._run(*self._waiting.get(timeout=self._idle_seconds if self.generator else None))
            except queue.Empty:
                self._unload()

    def _unload(self) -> None:
        from model_server.diffusion.devices import release_memory

        if self.generator:
            device, self.generator = self.generator.device, None
            gc.collect()
            release_memory(device)

    def _loaded(self) -> "Generator":
        if self.generator is None:
            from model_server.pipeline.generate import Generator  # the server answers while torch loads

            if self.model is None:
                gc.freeze()  # the collector would otherwise stop jobs to look through torch's modules
            self.generator, self.trouble = Generator(self._weights, self._device), None
            self.model = self.generator.device.type, self.generator.fingerprint
        return self.generator

    def _run(self, job: Job, request: Request) -> None:
        def on_progress(share: float) -> None:
            self._update(job, state="running", progress=max(job.progress, share))
            if job.ended:
                raise _Cancelled

        try:
            on_progress(0)
            plans, message, _ = self._loaded().generate(request, on_progress)
            self._update(job, state="done" if plans else "failed", progress=1.0, plans=plans, message=message)
        except _Cancelled:
            pass
        except Exception as error:  # one job's failure must not stop the worker
            self._update(job, state="failed", message=_explained(error))

    def _update(self, job: Job, **fields: object) -> None:
        with self._lock:
            for name, value in () if job.ended else fields.items():
                setattr(job, name, value)
            if job.ended:
                self._lock.notify_all()


def _explained(error: Exception) -> str:
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, MemoryError) or re.search(
        "out of memory|allocate memory|not enough memory|bad_alloc", str(error)
    ):
        return "The server ran out of memory. Close other programs, ask for fewer plans, or use the CPU."
    logging.getLogger(__name__).error("The model failed", exc_info=error)
    return f"The server failed with {type(error).__name__}: {error}"
