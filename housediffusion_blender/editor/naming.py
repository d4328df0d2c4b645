"""Rooms' ids, and the titles that the designer sees in their place."""

import itertools
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from ..catalog.room_types import ROOM_TYPES, RoomTypes
from ..client.steps import Json
from ..plan.model import OUTSIDE
from .known_types import types_in
from .properties import Diagram

_NUMBERED = re.compile(r"(.+)_(\d+)")


def free_id(taken: Iterable[str], room_type: str) -> str:
    """The first of `bedroom_1`, `bedroom_2` and so on that is not taken."""
    used = set(taken)
    names = (f"{room_type}_{number}" for number in itertools.count(1))
    return next(name for name in names if name not in used)


def automatic_id(name: str, types: Container[str]) -> tuple[str, str] | None:
    """The type and number in an id such as `bedroom_2`. None for an id that somebody chose."""
    numbered = _NUMBERED.fullmatch(name)
    return (numbered[1], numbered[2]) if numbered and numbered[1] in types else None


def titles(rooms: Iterable[tuple[str, str, str]], types: RoomTypes = ROOM_TYPES) -> dict[str, str]:
    """By id, given each room's id, type and label: the label, else "Bedroom 2", else an id that somebody chose."""
    rooms = list(rooms)
    unlabelled = Counter(room_type for _, room_type, label in rooms if not label)
    found = {OUTSIDE: "Outside"}
    for name, room_type, label in rooms:
        automatic = automatic_id(name, types)
        if label or not automatic:
            found[name] = label or name
        else:
            named_type, number = automatic
            word = types[named_type].label
            found[name] = f"{word} {number}" if unlabelled[room_type] > 1 else word
    return found


def titles_in(diagram: Diagram) -> dict[str, str]:
    """The titles of a stored diagram's rooms, by id."""
    return titles(((room.name, room.type, room.label) for room in diagram.rooms), diagram.room_types)


def titles_of(document: Json) -> dict[str, str]:
    """The titles of the rooms of a diagram or a plan in JSON, by id."""
    rooms = ((room["id"], room["type"], room.get("label") or "") for room in document["rooms"])
    return titles(rooms, types_in(document))


def initials(title: str) -> str:
    """A title in short: "Bedroom 2" is "Be2", and "Great hall" is "GH"."""
    words = title.split()
    number = words.pop() if len(words) > 1 and words[-1].isdigit() else ""
    letters = "".join(word[0] for word in words[:2]).upper() if len(words) > 1 else title[:2]
    return letters + number


def reworded(message: str, titles: Mapping[str, str]) -> str:
    """A message from the server, with the bubbles' titles in place of the ids that it quotes."""
    quoted = {f"'{name}'": f"'{title}'" for name, title in titles.items() if f"'{name}'" in message}
    if not quoted:
        return message
    return re.sub("|".join(map(re.escape, quoted)), lambda found: quoted[found[0]], message)
