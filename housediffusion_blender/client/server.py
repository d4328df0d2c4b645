"""The server's calls. The first one starts it, and the first one after its death starts it again."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException

from . import release
from .exchange import exchange
from .process import ServerProcess
from .steps import Failure, Json, Steps, pause

SLOWEST_POLL = 0.1  # seconds, like the next
STALL_PATIENCE = 180.0

Progress = Callable[[float, str], None]


class Server:
    def __init__(self, start: Callable[[], ServerProcess]) -> None:
        self._start = start
        self._abandoned: list[Steps[None]] = []
        self.process: ServerProcess | None = None

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.alive

    def stop(self) -> None:
        if self.process:
            self.process.stop()
        self.process = None
        self._abandoned.clear()

    def health(self) -> Steps[Json]:
        return self._call(self._started(), "GET", "/v1/health")

    def check(self, diagram: bytes) -> Steps[Json]:
        """The diagram's `problems` and, if it could be read, its normal form."""
        return self._call(self._started(), "POST", "/v1/check", diagram)

    def edit(self, request: Json) -> Steps[Json]:
        """The plan, with a wall or a door moved."""
        return self._call(self._started(), "POST", "/v1/edits", json.dumps(request).encode())

    def generate(self, request: Json, show_progress: Progress) -> Steps[Json]:
        """The finished job. If these steps are closed early, `cancel_abandoned` ends the job."""
        process = self._started()
        show_progress(0, "Waiting for the model")
        ticket: Json = {}

        def submit() -> Steps[None]:
            ticket.update((yield from self._call(process, "POST", "/v1/jobs", json.dumps(request).encode())))

        def cancel() -> Steps[None]:
            yield from submission
            yield from self._call(process, "DELETE", f"/v1/jobs/{ticket['id']}")

        submission = submit()
        try:
            for _ in submission:
                yield
            return (yield from self._outcome(process, ticket["id"], show_progress))
        except GeneratorExit:
            self._abandoned.append(cancel())
            raise

    def cancel_abandoned(self) -> Steps[None]:
        while self._abandoned:
            with suppress(Failure):
                yield from self._abandoned.pop()

    def _outcome(self, process: ServerProcess, name: str, show_progress: Progress) -> Steps[Json]:
        began = moved = time.monotonic()
        progress = 0.0
        while (job := (yield from self._call(process, "GET", f"/v1/jobs/{name}")))["state"] != "done":
            if job["state"] in {"failed", "cancelled"}:
                raise Failure(job.get("message") or f"The server's job ended as {job['state']}.")
            if job["progress"] > progress:
                progress, moved = job["progress"], time.monotonic()
                show_progress(progress, "Drawing plans")
            if time.monotonic() - moved > STALL_PATIENCE:
                raise _stopped(process, f"its job made no progress in {STALL_PATIENCE:g} seconds.")
            yield from pause(min(SLOWEST_POLL, (time.monotonic() - began) / 10))
        return job

    def _started(self) -> ServerProcess:
        if self.process is None or not self.process.alive:
            self.stop()
            self.process = self._start()
        return self.process

    def _call(self, process: ServerProcess, method: str, path: str, body: bytes = b"") -> Steps[Json]:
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
        yield from pause(0.3)  # a dying process closes its sockets before it is seen to be dead
        raise _stopped(process, f"it does not answer ({error})." if process.alive else process.last_words()) from error
    if status >= 400:
        raise Failure(answer.get("message") or f"The server refused the request with status {status}.")
    return answer


def _stopped(process: ServerProcess, cause: str) -> Failure:
    process.stop(cause)
    return Failure(f"The server stopped: {cause} The next request starts it again.")
