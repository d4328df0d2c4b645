"""The server's calls. The first one starts it, and the first one after its death starts it again."""

import json
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException

from .exchange import exchange
from .process import ServerProcess
from .steps import Failure, Json, Steps, pause

POLL_INTERVAL = 0.05  # seconds


class Server:
    def __init__(self, find_program: Callable[[], str]) -> None:
        self._find_program = find_program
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

    def check(self, diagram: bytes) -> Steps[Json]:
        """The diagram's `problems` and, if it could be read, its normal form."""
        return self._call(self._started(), "POST", "/v1/check", diagram)

    def generate(self, request: Json, show_progress: Callable[[float, str], None]) -> Steps[Json]:
        """The finished job. If these steps are closed early, `cancel_abandoned` ends the job."""
        process = self._started()
        show_progress(0, "Loading the model")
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
            while (job := (yield from self._call(process, "GET", f"/v1/jobs/{ticket['id']}")))["state"] != "done":
                if job["state"] in {"failed", "cancelled"}:
                    raise Failure(job.get("message") or f"The server's job ended as {job['state']}.")
                if job["state"] == "running":
                    show_progress(job["progress"], "Drawing plans")
                yield from pause(POLL_INTERVAL)
        except GeneratorExit:
            self._abandoned.append(cancel())
            raise
        return job

    def cancel_abandoned(self) -> Steps[None]:
        while self._abandoned:
            with suppress(Failure):
                yield from self._abandoned.pop()

    def _started(self) -> ServerProcess:
        if self.process is None or not self.process.alive:
            self.stop()
            self.process = ServerProcess(self._find_program())
        return self.process

    def _call(self, process: ServerProcess, method: str, path: str, body: bytes = b"") -> Steps[Json]:
        endpoint = yield from process.endpoint()
        try:
            status, answer = yield from exchange(endpoint, method, path, body)
        except (OSError, HTTPException, ValueError) as error:
            yield from pause(0.3)  # a dying process closes its sockets before it is seen to be dead
            cause = f"it does not answer ({error})." if process.alive else process.last_words()
            process.stop()
            raise Failure(f"The server stopped: {cause} The next request starts it again.") from error
        if status >= 400:
            raise Failure(answer.get("message") or f"The server refused the request with status {status}.")
        return answer
