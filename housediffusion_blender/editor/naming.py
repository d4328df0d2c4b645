"""Rooms' ids, and the titles that the designer sees in their place."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ..catalog.room_types import ROOM_TYPES

if TYPE_CHECKING:
    from .properties import Diagram, Room

OUTSIDE = "outside"
_AUTOMATIC_ID = re.compile(rf"({'|'.join(ROOM_TYPES)})_(\d+)")


def free_id(taken: Iterable[str], room_type: str) -> str:
    used = set(taken)
    return next(name for number in itertools.count(1) if (name := f"{room_type}_{number}") not in used)


def follow_type(diagram: "Diagram", room: "Room") -> None:
    """Keep an automatic id true: `bedroom_2`, made a study, becomes `study_1`."""
    automatic = _AUTOMATIC_ID.fullmatch(room.name)
    if automatic and automatic[1] != room.type:
        old, room.name = room.name, free_id(diagram.rooms.keys(), room.type)
        for door in diagram.doors:
            door.start, door.end = (room.name if side == old else side for side in door.between)


def titles(rooms: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """By id, given each room's id, type and label: the label, else "Bedroom 2", else an id that somebody chose."""
    rooms = list(rooms)
    unlabelled = Counter(room_type for _, room_type, label in rooms if not label)
    found = {OUTSIDE: "Outside"}
    for name, room_type, label in rooms:
        automatic = _AUTOMATIC_ID.fullmatch(name)
        if label or not automatic:
            found[name] = label or name
        else:
            found[name] = ROOM_TYPES[automatic[1]].label + (f" {automatic[2]}" if unlabelled[room_type] > 1 else "")
    return found


def titles_in(diagram: "Diagram") -> dict[str, str]:
    return titles((room.name, room.type, room.label) for room in diagram.rooms)


def initials(title: str) -> str:
    """ "Bedroom 2" is "Be2", and "Great hall" is "GH"."""
    words = title.split()
    number = words.pop() if len(words) > 1 and words[-1].isdigit() else ""
    return ("".join(word[0] for word in words[:2]).upper() if len(words) > 1 else title[:2]) + number


def reworded(message: str, titles: Mapping[str, str]) -> str:
    """A message from the server, with the bubbles' titles in place of the ids that it quotes."""
    quoted = {f"'{name}'": f"'{title}'" for name, title in titles.items() if f"'{name}'" in message}
    return re.sub("|".join(map(re.escape, quoted)), lambda found: quoted[found[0]], message) if quoted else message
