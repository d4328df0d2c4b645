"""Reading a definition that a person wrote: a JSON object whose keys are known, each with a reader for its value."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Any

from .finishes import Colour, srgb

Definition = Mapping[str, Any]
Reader = Callable[[Any], Any]  # returns the value, or raises a ValueError that says what it should be

LONGEST_NAME = 60


class CatalogError(ValueError):
    """Something is unknown or badly defined; the message names the cause."""


def keyword(text: str) -> str:
    """A name as it is stored, however it was typed: 'Living Room' is 'living_room'."""
    folded = unicodedata.normalize("NFKC", text).strip().casefold()
    without_apostrophes = re.sub("['\u2019]", "", folded)
    return re.sub(r"[\s_-]+", "_", without_apostrophes)


def read_definition(subject: str, definition: Definition, readers: Mapping[str, Reader]) -> dict[str, Any]:
    """The values that a definition sets, by key. An error begins with the subject, such as "Type 'cell'"."""
    if not isinstance(definition, Mapping):
        raise CatalogError(f"{subject} should be an object with some of the keys: {', '.join(readers)}.")
    values = {}
    for key, value in definition.items():
        if key not in readers:
            near = get_close_matches(key[:LONGEST_NAME], readers, 1)
            cure = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(readers)}."
            raise CatalogError(f"{subject} has the unknown key {key[:LONGEST_NAME]!r}. {cure}")
        try:
            values[key] = readers[key](value)
        except ValueError as error:
            raise CatalogError(f"{subject}: its '{key}' should be {error}.") from error
    return values


def number(low: float, high: float) -> Reader:
    """Reads a number within limits."""

    def read(value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
            raise ValueError(f"a number from {low:g} to {high:g}")
        return value

    return read


def or_null(read: Reader) -> Reader:
    """Also takes null."""
    return lambda value: None if value is None else read(value)


def one_of(choices: Collection[str]) -> Reader:
    """Reads one of some keywords."""

    def read(value: Any) -> str:
        if not isinstance(value, str) or keyword(value) not in choices:
            raise ValueError(f"one of: {', '.join(choices)}")
        return keyword(value)

    return read


def switch(value: Any) -> bool:
    """Reads true or false."""
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def line(value: Any) -> str:
    """Reads a short line of text."""
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not is_one_line(text):
        raise ValueError(f"text of 1 to {LONGEST_NAME} characters")
    return text


def is_one_line(text: str) -> bool:
    """Whether text is short, not empty, and free of what no file or label can hold."""
    unfit = any(unicodedata.category(sign) in ("Cc", "Cs") or sign in "\ufffe\uffff" for sign in text)
    return 0 < len(text) <= LONGEST_NAME and not unfit


def colour(value: Any) -> Colour:
    """Reads #rrggbb."""
    if not isinstance(value, str) or not re.fullmatch("#?[0-9a-fA-F]{6}", value.strip()):
        raise ValueError("a colour such as #a3c6e8")
    return srgb(value.strip())
