"""A server in a child process, and calls to it, for the benchmark and the tests."""

import json
import subprocess
import sys
import time
from http.client import HTTPConnection
from typing import Any, Self
from urllib.parse import urlsplit

COMMAND = [sys.executable, "-m", "model_server"]


class LocalServer:
    """Started with these options of `serve`, and ended on leaving the block."""

    def __init__(self, *options: str) -> None:
        command = [*COMMAND, "serve", "--port", "0", "--exit-with-stdin", *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdout
        greeting = json.loads(self.process.stdout.readline())
        self.url, self.token = greeting["url"], greeting["token"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def call(self, method: str, path: str, body: Any = None, token: str | None = None) -> tuple[int, Any]:
        """The answer's status and document. A body that is not bytes is sent as JSON."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        try:
            data = body if body is None or isinstance(body, bytes) else json.dumps(body)
            headers = {"Authorization": f"Bearer {self.token if token is None else token}"}
            connection.request(method, path, data, headers)
            reply = connection.getresponse()
            return reply.status, json.load(reply)
        finally:
            connection.close()

    def run(self, **request: Any) -> dict[str, Any]:
        """Submit a job and wait for its end."""
        job_id = self.call("POST", "/v1/jobs", request)[1]["id"]
        while (job := self.call("GET", f"/v1/jobs/{job_id}")[1])["state"] in ("queued", "running"):
            time.sleep(0.01)
        return dict(job)
