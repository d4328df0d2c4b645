"""What the server says of the diagrams on screen.

Drawing asks; answers are remembered by the diagram's content, so they stay right through undo and file loads.
"""

import json
from dataclasses import dataclass, field, replace

from bpy.types import Object

from ..client.steps import Failure, Json, Steps
from ..plan.progression import findings
from . import background
from .connection import SERVER
from .document import fingerprint
from .polygons import are_alike

REMEMBERED = 256


@dataclass(frozen=True)
class Verdict:
    """A problem stops generating, and a note does not. Each has a `message`, and its `rooms` and `doors`."""

    problems: list[Json] = field(default_factory=list)
    notes: list[Json] = field(default_factory=list)
    asked_footprint: list[list[float]] | None = None
    used_footprint: list[list[float]] | None = None
    traps: list[Json] = field(default_factory=list)  # what stops a player; the add-on finds these itself

    def tidied(self, footprint: list[list[float]]) -> list[list[float]] | None:
        """The outline that plans fill in place of this footprint. None if they fill it as it is, as far as is known."""
        if self.used_footprint and footprint == self.asked_footprint and not are_alike(footprint, self.used_footprint):
            return self.used_footprint
        return None


class Checks:
    def __init__(self) -> None:
        self._asking: Steps[None] | None = None
        self.reset()

    def reset(self) -> None:
        """Forget all answers, and any trouble."""
        if self._asking:
            self._asking.close()
        self.trouble = ""  # why the server cannot be asked
        self._answers: dict[str, Verdict] = {}
        self._latest: dict[int, Verdict] = {}
        self._traps: tuple[str, list[Json]] = "", []  # of the diagram that was last asked about
        self._asking = None

    def known_problems(self, document: Json) -> list[Json]:
        """Only those of exactly this diagram, and without asking."""
        return self._answers.get(fingerprint(document), Verdict()).problems

    def verdict(self, root: Object, document: Json) -> Verdict:
        """Asks in the background. Until the answer comes, the house keeps its last, so that marks do not flicker."""
        if not document["rooms"]:
            return Verdict()
        key = fingerprint(document)
        if key != self._traps[0]:
            self._traps = (
                key,
                [{"message": one.message, "rooms": [], "doors": [one.door]} for one in findings(document)],
            )
        return replace(self._servers_verdict(root, key, document), traps=self._traps[1])

    def _servers_verdict(self, root: Object, key: str, document: Json) -> Verdict:
        if key in self._answers:
            self._latest[root.session_uid] = self._answers[key]
        elif self.trouble:
            return Verdict()
        elif not self._asking:
            self._asking = self._ask(key, document)
            background.start(self._asking)
        return self._latest.get(root.session_uid, Verdict())

    def _ask(self, key: str, document: Json) -> Steps[None]:
        try:
            answer = yield from SERVER.check(json.dumps(document).encode())
            self._answers[key] = Verdict(
                answer["problems"], answer.get("notes", []), document.get("footprint"), answer.get("footprint")
            )
            if len(self._answers) > REMEMBERED:
                del self._answers[next(iter(self._answers))]
        except Failure as failure:
            self.trouble = str(failure)
        finally:
            self._asking = None
        background.redraw()


CHECKS = Checks()
