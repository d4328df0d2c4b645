"""A child process that is never waited for."""

import math
import os
import select
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from .patience import Patience
from .steps import Failure, Steps

BLENDERS_VARIABLES = {"PYTHONHOME", "PYTHONPATH"}
READ_BYTES = 1 << 16


class Child:
    """Its output is read as it comes, and its errors go to a log. Raises Failure if it cannot be started."""

    def __init__(self, command: Sequence[str]) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `let_go`)
        self._unread = b""
        self._why_stopped = ""
        environment = {name: value for name, value in os.environ.items() if name not in BLENDERS_VARIABLES}
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                cwd=Path(command[0]).parent,  # Blender's own may be the folder of a stranger's .blend
                env={**environment, "PYTHONIOENCODING": "utf-8"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self._log.close()
            raise Failure(f"{command[0]} could not be started: {error.strerror}.") from error
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return not self._log.closed and self._process.poll() is None

    @property
    def succeeded(self) -> bool:
        return self._process.poll() == 0

    def new_lines(self) -> list[str]:
        """The whole lines that it has printed since the last call."""
        *lines, self._unread = (self._unread + _read_waiting(self._output)).split(b"\n")
        return [line.decode(errors="replace") for line in lines]

    def output(self, seconds: float = math.inf) -> Steps[str]:
        """All that it prints until it ends, or until the time is up."""
        lines = []
        patience = Patience(seconds)
        while self.alive and not patience.is_over():
            lines += self.new_lines()
            yield
        return "\n".join(lines + self.new_lines())

    def last_words(self) -> str:
        """Why it ended."""
        if self._log.closed:
            return self._why_stopped
        if self._process.returncode < 0:
            return f"it was ended by signal {-self._process.returncode}, perhaps for lack of memory."
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else f"it exited with status {self._process.returncode}."

    def let_go(self) -> None:
        """Close its pipes, as Blender's end would."""
        for stream in (self._input, self._output, self._log):
            stream.close()

    def stop(self, why: str = "it was stopped.") -> None:
        """Kill it. `why` becomes its last words."""
        self._why_stopped = self._why_stopped or why
        self._process.kill()
        self.let_go()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.01)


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
    return os.read(pipe.fileno(), READ_BYTES) if waiting else b""
