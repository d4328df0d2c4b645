"""The server's calls. The first one starts it, and the first one after its death starts it again."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException

from . import release
from .exchange import exchange
from .patience import Patience
from .process import ServerProcess
from .steps import Failure, Json, Progress, Steps, pause

SLOWEST_POLL = 0.1  # seconds, like the next three
DYING_SECONDS = 0.3  # from a process's closing its sockets until it is seen to be dead
STALL_PATIENCE = 180.0
COMPUTING_SECONDS = 1.0  # of the server's CPU time: more than answering polls uses up in `STALL_PATIENCE`
POLL_SHARE = 0.1  # the pause between polls, as a share of the job's age

OnFirst = Callable[[Json], Steps[None]]  # is given a plan that exists while the others are sought


class Server:
    """Each call gives steps that end with the answer, or raise Failure."""

    def __init__(self, start: Callable[[], ServerProcess]) -> None:
        self._start = start
        self._abandoned: list[Steps[None]] = []
        self.process: ServerProcess | None = None
        self.has_died = False  # since it was last stopped on purpose

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.alive

    def stop(self) -> None:
        """The next call starts it again."""
        if self.process:
            self.process.stop()
        self.process = None
        self.has_died = False
        self._abandoned.clear()

    def health(self) -> Steps[Json]:
        """Its version, and the state of its model."""
        return _call(self._started(), "GET", "/v1/health")

    def check(self, diagram: bytes) -> Steps[Json]:
        """The diagram's `problems` and, if it could be read, its normal form."""
        return _call(self._started(), "POST", "/v1/check", diagram)

    def read_plan(self, plan: bytes) -> Steps[Json]:
        """A plan file in its normal form, with a diagram."""
        return _call(self._started(), "POST", "/v1/plans", plan)

    def edit(self, request: Json) -> Steps[Json]:
        """The plan, with a wall or a door moved."""
        return _call(self._started(), "POST", "/v1/edits", json.dumps(request).encode())

    def generate(self, request: Json, show_progress: Progress, on_first: OnFirst | None = None) -> Steps[Json]:
        """The finished job, which may hold only `closest` plans.

        If these steps are closed early, `cancel_abandoned` ends the job.
        """
        job = self.job(request)
        show_progress(0, "Waiting for the model")
        try:
            yield from job.submit()
            return (yield from job.outcome(show_progress, on_first))
        except GeneratorExit:
            job.abandon()
            raise

    def job(self, request: Json) -> "Job":
        """One that has yet to be submitted. Several may wait on the server at once."""
        return Job(self._started(), request, self._abandoned)

    def cancel_abandoned(self) -> Steps[None]:
        """End the jobs that nobody waits for any more."""
        while self._abandoned:
            with suppress(Failure):
                yield from self._abandoned.pop()

    def _started(self) -> ServerProcess:
        if self.process is None or not self.process.alive:
            has_died = self.has_died or self.process is not None
            self.stop()
            self.has_died = has_died
            self.process = self._start()
        return self.process


class Job:
    """A request for plans."""

    def __init__(self, process: ServerProcess, request: Json, abandoned: list[Steps[None]]) -> None:
        self._process = process
        self._abandoned = abandoned
        self._id = ""
        self._submission = self._submitted(request)

    def submit(self) -> Steps[None]:
        """If these steps are closed early, the request stays half sent, for `abandon` to finish."""
        for _ in self._submission:
            yield

    def outcome(self, show_progress: Progress, on_first: OnFirst | None = None) -> Steps[Json]:
        """A job has stalled only if it makes no progress and the server does not compute either."""
        process, job_id = self._process, self._id
        began = time.monotonic()
        patience = Patience(STALL_PATIENCE)
        progress = cpu_seconds = 0.0
        while (job := (yield from _call(process, "GET", f"/v1/jobs/{job_id}")))["state"] != "done":
            if job["state"] == "failed" and job.get("closest"):
                break
            if job["state"] in {"failed", "cancelled"}:
                raise Failure(job.get("message") or f"The server's job ended as {job['state']}.")
            if on_first and job.get("first"):
                yield from on_first(job["first"])
                on_first = None
            if job["progress"] > progress or job["cpu_seconds"] > cpu_seconds + COMPUTING_SECONDS:
                patience = Patience(STALL_PATIENCE)
                cpu_seconds = job["cpu_seconds"]
            if job["progress"] > progress:
                progress = job["progress"]
                show_progress(progress, "Drawing plans")
            if patience.is_over():
                raise _stopped(process, f"its job made no progress in {STALL_PATIENCE:g} seconds.")
            yield from pause(min(SLOWEST_POLL, POLL_SHARE * (time.monotonic() - began)))
        if notice := job.get("notice") or process.notice:
            job["message"] = f"{job.get('message', '')} {notice}".strip()
        return job

    def abandon(self) -> None:
        """Leave it for the server's `cancel_abandoned` to end."""
        self._abandoned.append(self._cancelled())

    def _submitted(self, request: Json) -> Steps[None]:
        self._id = (yield from _call(self._process, "POST", "/v1/jobs", json.dumps(request).encode()))["id"]

    def _cancelled(self) -> Steps[None]:
        yield from self._submission
        yield from _call(self._process, "DELETE", f"/v1/jobs/{self._id}")


def _call(process: ServerProcess, method: str, path: str, body: bytes = b"") -> Steps[Json]:
    if process.version is None:
        process.version = (yield from _answer(process, "GET", "/v1/health"))["version"]
    if mismatch := release.mismatch(process.version):
        process.stop()
        raise Failure(mismatch)
    return (yield from _answer(process, method, path, body))


def _answer(process: ServerProcess, method: str, path: str, body: bytes = b"") -> Steps[Json]:
    endpoint = yield from process.endpoint()
    try:
        status, answer = yield from exchange(endpoint, method, path, body)
    except (OSError, HTTPException, ValueError) as error:
        yield from pause(DYING_SECONDS)
        cause = f"it does not answer ({error})." if process.alive else process.last_words()
        raise _stopped(process, cause) from error
    if status >= 400:
        raise Failure(answer.get("message") or f"The server refused the request with status {status}.")
    return answer


def _stopped(process: ServerProcess, cause: str) -> Failure:
    process.stop(cause)
    return Failure(f"The server stopped: {cause} The next request starts it again.")
