"""Reading a file in which a designer has defined something, such as a style or a kind of building."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .definitions import LONGEST_NAME, CatalogError

MOST_BYTES = 2**18


def definition_in(path: Path, spelling: Callable[[str], str] = str) -> Any:
    """What a file holds, in any Unicode encoding, with its keys in that `spelling`. An error does not name the file."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if spelling(key) in found:
                raise CatalogError(f"It has the key {key[:LONGEST_NAME]!r} twice. Remove one.")
            found[spelling(key)] = value
        return found

    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise CatalogError(f"{error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise CatalogError(f"The file is over the limit of {MOST_BYTES >> 10} KiB.")
    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except CatalogError:
        raise
    except json.JSONDecodeError as error:
        raise CatalogError(f"This is not JSON: {error.msg} (line {error.lineno}, column {error.colno}).") from error
    except (RecursionError, ValueError) as error:
        raise CatalogError("This is not JSON in UTF-8, or it is nested too deeply.") from error
