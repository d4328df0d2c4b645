"""The server's process."""

import json
from collections.abc import Sequence
from urllib.parse import urlsplit

from .child import Child
from .exchange import Endpoint
from .patience import Patience
from .steps import Failure, Steps

START_PATIENCE = 120.0  # seconds; a first start reads every library from a cold disk


class ServerProcess(Child):
    """It lives while its standard input is open, so it cannot outlive Blender."""

    def __init__(self, program: str, options: Sequence[str] = (), notice: str = "") -> None:
        super().__init__([program, "serve", "--port", "0", "--exit-with-stdin", *options])
        self.notice = notice  # to tell the user with each job
        self.version: str | None = None  # once it has been asked
        self._greeting: list[str] = []
        self._patience = Patience(START_PATIENCE)

    def endpoint(self) -> Steps[Endpoint]:
        """Where it listens, once it has said so."""
        while not self._greeting:
            if self.alive and self._patience.is_over():
                self.stop(f"it was not ready within {START_PATIENCE:g} seconds.")
            if not self.alive:
                raise Failure(f"The server did not start: {self.last_words()}")
            self._greeting = self.new_lines()
            yield
        try:
            greeting = json.loads(self._greeting[0])
            return Endpoint(urlsplit(greeting["url"]).port, greeting["token"])
        except (ValueError, KeyError, TypeError):
            self.stop()
            raise Failure("The program named in the add-on's preferences is not the HouseDiffusion server.") from None
