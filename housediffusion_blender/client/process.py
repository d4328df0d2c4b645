"""The server's process."""

import json
import os
import select
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import IO, cast
from urllib.parse import urlsplit

from .exchange import Endpoint
from .steps import Failure, Steps

START_PATIENCE = 120.0  # seconds; a first start reads every library from a cold disk
BLENDERS_VARIABLES = {"PYTHONHOME", "PYTHONPATH"}


class ServerProcess:
    """It lives while its standard input is open, so it cannot outlive Blender."""

    def __init__(self, program: str) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `stop`)
        self._greeting = b""
        self._deadline = time.monotonic() + START_PATIENCE
        environment = {name: value for name, value in os.environ.items() if name not in BLENDERS_VARIABLES}
        try:
            self._child = subprocess.Popen(
                [program, "serve", "--port", "0", "--exit-with-stdin"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**environment, "PYTHONIOENCODING": "utf-8"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self._log.close()
            raise Failure(f"{program} could not be started: {error.strerror}.") from error
        self._input, self._output = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def endpoint(self) -> Steps[Endpoint]:
        """Where it listens, once it has said so."""
        while b"\n" not in self._greeting:
            if not self.alive:
                raise Failure(f"The server did not start: {self.last_words()}")
            if time.monotonic() > self._deadline:
                self.stop()
                raise Failure(f"The server did not start within {START_PATIENCE:g} seconds.")
            self._greeting += _read_waiting(self._output)
            yield
        try:
            greeting = json.loads(self._greeting.splitlines()[0])
            return Endpoint(urlsplit(greeting["url"]).port, greeting["token"])
        except (ValueError, KeyError, TypeError):
            self.stop()
            raise Failure("The program named in the add-on's preferences is not the HouseDiffusion server.") from None

    def last_words(self) -> str:
        """Why it ended."""
        if self._log.closed:
            return "it was stopped."
        if self._child.returncode < 0:
            return f"it was ended by signal {-self._child.returncode}, perhaps for lack of memory."
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else f"it exited with status {self._child.returncode}."

    def stop(self) -> None:
        self._child.kill()
        for stream in (self._input, self._output, self._log):
            stream.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(0.2)


def _read_waiting(pipe: IO[bytes]) -> bytes:
    if sys.platform == "win32":  # no select() on pipes, and no non-blocking mode before Python 3.12
        import _winapi
        import msvcrt

        try:
            waiting = _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]
        except BrokenPipeError:
            waiting = 0
    else:
        waiting = select.select([pipe], [], [], 0)[0]
    return os.read(pipe.fileno(), 4096) if waiting else b""
