"""A sensible diagram from "three bedrooms, two bathrooms and a garage"."""

import itertools
from collections.abc import Collection
from typing import Any

from ..client.steps import Json
from ..plan.model import OUTSIDE
from .naming import free_id

EXTRAS = {
    "open_kitchen": "Open Kitchen",
    "dining_room": "Dining Room",
    "study": "Study",
    "utility": "Utility",
    "storage": "Storage",
    "balcony": "Balcony",
    "garage": "Garage",
    "back_door": "Back Door",
}


def diagram_for(bedrooms: int, bathrooms: int, extras: Collection[str]) -> Json:
    """A home on one storey. The extras are keys of EXTRAS."""
    rooms: list[Json] = []
    doors: list[Any] = []

    def add(room_type: str, off: str, kind: str = "door") -> str:
        name = free_id((room["id"] for room in rooms), room_type)
        rooms.append({"id": name, "type": room_type})
        doors.append({"between": [off, name], "kind": kind})
        return name

    hall = add("entrance", OUTSIDE)
    living = add("living_room", hall)
    dining = add("dining_room", living, "open") if "dining_room" in extras else living
    kitchen = add("kitchen", dining, "open" if "open_kitchen" in extras else "door")
    landing = add("corridor", hall, "open") if bedrooms > 1 else hall
    sleeping = [add("bedroom", landing) for _ in range(bedrooms)]
    # One shared bathroom, one en suite, one for guests, then more en suites.
    places = itertools.chain([landing], sleeping[:1], [hall], sleeping[1:], itertools.repeat(landing))
    for off in itertools.islice(places, bathrooms):
        add("bathroom", off)
    service = add("utility", kitchen) if "utility" in extras else kitchen
    for room_type, off in {"study": living, "storage": hall, "balcony": living}.items():
        if room_type in extras:
            add(room_type, off)
    if "garage" in extras:
        garage = add("garage", service if "utility" in extras else hall)
        doors.append({"between": [OUTSIDE, garage]})
    if "back_door" in extras:
        doors.append({"between": [OUTSIDE, service]})
    return {"version": 1, "name": f"{bedrooms}-bedroom home", "rooms": rooms, "doors": doors}
