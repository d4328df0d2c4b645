"""Reading JSON documents, and saying in the user's terms what is wrong with one."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from model_server.errors import BadInput

MAX_BYTES = 2**20
MAX_LINES_BYTES = 2**28  # of a .jsonl file
NOT_UNICODE = "The text is not Unicode. Save it as UTF-8."
SHOWN_PROBLEMS = 5
MOST_PROBLEMS = 100
_CAUSES = {"missing": "it is missing. Add it", "model_type": "it should be a JSON object"}  # by pydantic's error type

Model = TypeVar("Model", bound=BaseModel)


class Problem(BaseModel):
    """Something to tell the user, with the rooms and doors that it is about."""

    message: str
    rooms: list[str] = []
    doors: list[tuple[str, str]] = []


class Refusal(BadInput):
    """A document that cannot be used, with every problem found in it."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        more = len(self.problems) - SHOWN_PROBLEMS
        messages = [problem.message for problem in self.problems[:SHOWN_PROBLEMS]]
        if more > 0:
            messages.append(f"There are {more} more problems.")
        super().__init__(" ".join(messages))

    @classmethod
    def saying(cls, message: str) -> "Refusal":
        """One with a single problem, about no room in particular."""
        return cls([Problem(message=message)])


def listed(names: Iterable[str]) -> str:
    """As in: 'a', 'b' and 'c'."""
    *others, last = (f"'{name}'" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


@contextmanager
def opened(path: Path, limit: int = MAX_BYTES) -> Iterator[bytes]:
    """A file's bytes. A refusal inside the block gains the file's name."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from error
    if len(data) > limit:
        raise BadInput(f"{path}: the file is over the limit of {limit >> 20} MiB.")
    with naming(path):
        yield data


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A refusal inside the block gains a file's name."""
    try:
        yield
    except Refusal as refusal:
        raise BadInput(f"{path}: {refusal}") from refusal


def documents_in(path: Path, limit: int) -> list[bytes]:
    """Each line of a .jsonl file, or the whole of any other."""
    several = path.suffix.lower() == ".jsonl"
    with opened(path, MAX_LINES_BYTES if several else limit) as data:
        if not several:
            return [data]
        try:
            text = data.decode(json.detect_encoding(data))
        except UnicodeDecodeError as error:
            raise Refusal.saying(NOT_UNICODE) from error
        return [line.encode() for line in text.split("\n") if line.strip()]


def parse(model: type[Model], data: bytes) -> Model:
    """A document from JSON in any Unicode encoding, or a Refusal."""
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = f"This is not JSON, or is cut short: {error.msg} ({place})." if error.doc.strip() else "It is empty."
        raise Refusal.saying(cause) from error
    except UnicodeDecodeError as error:
        raise Refusal.saying(NOT_UNICODE) from error
    except (RecursionError, ValueError) as error:
        raise Refusal.saying("The JSON is nested too deeply, or holds too long a number.") from error
    return validated(model, document)


def validated(model: type[Model], document: Any) -> Model:
    """A document from what JSON was read as, or a Refusal."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise Refusal(_explain(document, dict(detail)) for detail in error.errors()[:MOST_PROBLEMS]) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise Refusal.saying(f"The key {key[:100]!r} stands twice in one object. Remove one.")
    return fields


def _explain(document: Any, error: dict[str, Any]) -> Problem:
    """Name the room or door that an error's path leads through."""
    problem = Problem(message="")
    words: list[str] = []
    node = document
    for step in error["loc"]:
        try:
            node = node[step]
        except (LookupError, TypeError):
            node = None
        if isinstance(step, str):
            words.append(f"'{step}'")
        elif words[-1:] == ["'rooms'"]:
            name = node.get("id") if isinstance(node, dict) else None
            problem.rooms = _texts([name])
            words = [f"Room {problem.rooms[0]!r}" if problem.rooms else f"Room {step + 1}"]
        elif words[-1:] == ["'doors'"]:
            ends = _texts(node.get("between") if isinstance(node, dict) else node)
            problem.doors = [(ends[0], ends[1])] if len(ends) == 2 else []
            words = [f"Door {ends[0]!r} to {ends[1]!r}" if problem.doors else f"Door {step + 1}"]
    cause = _CAUSES.get(error["type"], error["msg"])
    cause = cause.removeprefix("Value error, ").replace(" after validation", "").replace("Input should", "it should")
    full_stop = "" if cause.endswith((".", "?")) else "."
    problem.message = f"{', '.join(words) or 'Top level'}: {cause}{full_stop}"
    return problem


def _texts(values: Any) -> list[str]:
    values = values if isinstance(values, list) else []
    return [value[:200].encode(errors="replace").decode() for value in values if isinstance(value, str)]
