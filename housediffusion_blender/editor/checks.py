"""What the server finds wrong with the diagrams on screen.

Drawing asks; answers are remembered by the diagram's content, so they stay right through undo and file loads.
"""

import json

from bpy.types import Object

from ..client.steps import Failure, Json, Steps
from . import background
from .connection import SERVER
from .document import fingerprint

REMEMBERED = 256


class Checks:
    def __init__(self) -> None:
        self._asking: Steps[None] | None = None
        self.reset()

    def reset(self) -> None:
        if self._asking:
            self._asking.close()
        self.trouble = ""  # why the server cannot be asked
        self._answers: dict[str, list[Json]] = {}
        self._latest: dict[int, list[Json]] = {}
        self._asking = None

    def known_problems(self, document: Json) -> list[Json]:
        """Only those of exactly this diagram, and without asking."""
        return self._answers.get(fingerprint(document), [])

    def problems(self, root: Object, document: Json) -> list[Json]:
        """Until the answer comes, the house keeps its last one, so that marks do not flicker."""
        if not document["rooms"]:
            return []
        key = fingerprint(document)
        if key in self._answers:
            self._latest[root.session_uid] = self._answers[key]
        elif self.trouble:
            return []
        elif not self._asking:
            self._asking = self._ask(key, document)
            background.start(self._asking)
        return self._latest.get(root.session_uid, [])

    def _ask(self, key: str, document: Json) -> Steps[None]:
        try:
            self._answers[key] = (yield from SERVER.check(json.dumps(document).encode()))["problems"]
            if len(self._answers) > REMEMBERED:
                del self._answers[next(iter(self._answers))]
        except Failure as failure:
            self.trouble = str(failure)
        finally:
            self._asking = None
        background.redraw()


CHECKS = Checks()
