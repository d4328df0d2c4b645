"""The job queue. Live jobs and hand edits go first: a long job stands still while there are any."""

import gc
import logging
import queue
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from model_server.errors import Failure, explained
from model_server.floorplan.diagram import Document
from model_server.floorplan.plan import Plan
from model_server.pipeline.requests import Request

if TYPE_CHECKING:
    from model_server.pipeline.generate import Generator

MAX_WAITING = 32
IDLE_SECONDS = 60.0  # after which the model leaves memory
IDLE_CHECKS = 4  # in that time
LOOK_UP_SECONDS = 0.2  # that a look-up waits for its job to end
MAX_REMEMBERED = 128  # ended jobs; older ones are forgotten
MAX_REMEMBERED_ROOMS = 20_000  # over all their plans and traced steps


class Job(Document):
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = 0.0
    plans: list[Plan] = []
    first: Plan | None = None  # until it ends: a plan to look at while the others are sought
    closest: list[Plan] = []  # where too few plans meet every control; each says what it misses
    message: str | None = None
    notice: str | None = None  # why the CPU worked in the place of a GPU
    cpu_seconds: float | None = None  # until it ends: how long the server has computed, on any job

    @property
    def ended(self) -> bool:
        return self.state not in ("queued", "running")

    def rooms_held(self) -> int:
        """A measure of its memory: each traced step holds every room once more."""
        plans = self.plans + self.closest
        traces = [plan.source.trace if plan.source else None for plan in plans]
        return sum(len(plan.rooms) * (1 + len(trace or ())) for plan, trace in zip(plans, traces, strict=True))


class ModelState(NamedTuple):
    """What is known of the model, also while it is out of memory."""

    device: str | None = None
    weights: str | None = None  # their hash
    notice: str | None = None
    message: str | None = None  # why it did not load


class QueueFull(Exception):
    pass


class _Cancelled(Exception):
    pass


class Jobs:
    """Runs requests in the order they came, live ones apart from the rest, and remembers the last ones' outcomes."""

    def __init__(self, weights: Path, device: str, idle_seconds: float = IDLE_SECONDS) -> None:
        self.generator: Generator | None = None
        self.model = ModelState()
        self._weights = weights
        self._device = device
        self._idle_seconds = idle_seconds
        self._last_used = time.monotonic()
        self._jobs: dict[str, Job] = {}
        self._waiting: queue.SimpleQueue[tuple[Job, Request]] = queue.SimpleQueue()
        self._waiting_live: queue.SimpleQueue[tuple[Job, Request]] = queue.SimpleQueue()
        self._urgent = 0  # live jobs and hand edits under way
        self._lock = threading.Condition()
        self._loading = threading.Lock()
        for work in (self._work, self._work_live):
            threading.Thread(target=work, daemon=True).start()

    @contextmanager
    def going_first(self) -> Iterator[None]:
        """Hold a long job still meanwhile."""
        with self._lock:
            self._urgent += 1
        try:
            yield
        finally:
            with self._lock:
                self._urgent -= 1
                self._lock.notify_all()

    def submit(self, request: Request) -> str:
        """The new job's id. Raises QueueFull."""
        with self._lock:
            if sum(job.state == "queued" for job in self._jobs.values()) >= MAX_WAITING:
                raise QueueFull
            self._forget_old_jobs()
            job_id = uuid.uuid4().hex
            self._jobs[job_id] = Job()
            waiting = self._waiting_live if request.live else self._waiting
            waiting.put((self._jobs[job_id], request))
        return job_id

    def look_up(self, job_id: str) -> Job | None:
        """A job that has not ended is given a moment to, so that its plans arrive without waiting for another poll."""
        with self._lock:
            if not (job := self._jobs.get(job_id)):
                return None
            known = job.first
            self._lock.wait_for(lambda: job.ended or job.first is not known, LOOK_UP_SECONDS)
            return job.model_copy()

    def cancel(self, job_id: str) -> None:
        if job := self._jobs.get(job_id):
            self._update(job, state="cancelled")

    def _forget_old_jobs(self) -> None:
        ended = [job_id for job_id, job in self._jobs.items() if job.ended]
        rooms = 0
        for newer_jobs, job_id in enumerate(reversed(ended)):
            if newer_jobs >= MAX_REMEMBERED or rooms > MAX_REMEMBERED_ROOMS:
                del self._jobs[job_id]
            else:
                rooms += self._jobs[job_id].rooms_held()

    def _work(self) -> None:
        try:
            self._loaded()
        except Exception as error:
            self.model = ModelState(message=_logged(error))
        while True:
            try:
                job, request = self._waiting.get(timeout=self._idle_seconds / IDLE_CHECKS)
            except queue.Empty:
                if time.monotonic() - self._last_used >= self._idle_seconds:
                    self._unload()
            else:
                self._run(job, request)

    def _work_live(self) -> None:
        while True:
            job, request = self._waiting_live.get()
            with self.going_first():
                self._run(job, request)

    def _unload(self) -> None:
        from model_server.diffusion.devices import release_memory

        if self.generator:
            with self._loading:
                device = self.generator.model.device
                self.generator = None
            gc.collect()
            release_memory(device)

    def _loaded(self) -> "Generator":
        with self._loading:
            if self.generator is None:
                from model_server.pipeline.generate import Generator  # the server answers while torch loads

                if self.model.device is None:
                    gc.freeze()  # the collector would otherwise stop jobs to look through torch's modules
                self.generator = Generator(self._weights, self.model.device or self._device)
                self._note_model(self.generator)
            self._last_used = time.monotonic()
            return self.generator

    def _note_model(self, generator: "Generator") -> None:
        model = generator.model
        self.model = ModelState(model.device.type, model.fingerprint, model.notice or self.model.notice)

    def _run(self, job: Job, request: Request) -> None:
        def on_progress(share: float) -> None:
            self._update(job, state="running", progress=max(job.progress, share))
            with self._lock:
                self._lock.wait_for(lambda: request.live or job.ended or not self._urgent)
            if job.ended:
                raise _Cancelled

        try:
            on_progress(0)
            generator = self._loaded()
            outcome = generator.generate(request, on_progress, lambda plan: self._update(job, first=plan))
        except _Cancelled:
            return
        except Exception as error:  # one job's failure must not stop the worker
            self._update(job, state="failed", message=_logged(error))
            return
        finally:
            self._last_used = time.monotonic()
        self._note_model(generator)
        state = "done" if outcome.plans else "failed"
        self._update(
            job,
            state=state,
            progress=1.0,
            plans=outcome.plans,
            closest=list(outcome.closest),
            message=outcome.message,
            notice=self.model.notice,
        )

    def _update(self, job: Job, **fields: object) -> None:
        """A job that has ended stays as it is."""
        with self._lock:
            if job.ended:
                return
            for name, value in fields.items():
                setattr(job, name, value)
            if job.ended:
                job.first = None
            if job.ended or "first" in fields:
                self._lock.notify_all()


def _logged(error: Exception) -> str:
    """The error's message for the user. An unforeseen one also leaves its traceback in the log."""
    if not isinstance(error, Failure):
        logging.getLogger(__name__).error("A job failed", exc_info=error)
    return explained(error)
