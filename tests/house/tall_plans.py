"""Plans of whole buildings: a great hall, a block of flats, and houses with doors and balconies in the air."""

from tests.house.sample_plans import Json, _door, _room, flat, rectangle


def _window(room: str, start: list[float], end: list[float], **more: int) -> Json:
    return {"room": room, "segment": [start, end], **more}


def _flight(lower: str, upper: str) -> Json:
    return {"between": [lower, upper], "kind": "stairs"}


def great_hall(stair: str | None = None) -> Json:
    """A hall of two storeys with its stairs at the back, a gallery at its side, and a low wing."""
    well = rectangle(2, 8, 6.4, 14.4)
    fronts = [([x, 0], [x + 1.2, 0]) for x in (0.9, 5.9)]
    return {
        "rooms": [
            _room("hall", "room", 0, rectangle(0, 0, 8, 8)) | {"storeys": 2},
            _room("stairs_0", "stairs", 0, well) | {"stair": stair},
            _room("stairs_1", "stairs", 1, well),
            _room("parlour", "living_room", 0, [[8, 0], [12, 0], [12, 14.4], [6.4, 14.4], [6.4, 8], [8, 8]]),
            _room("gallery", "corridor", 1, [[8, 0], [12, 0], [12, 14.4], [6.4, 14.4], [6.4, 8], [8, 8]]),
            _room("wing", "kitchen", 0, rectangle(12, 0, 18, 6)),
        ],
        "doors": [
            _door("outside", "hall", [3.2, 0], [4.8, 0]),
            _door("hall", "stairs_0", [2, 8], [6.4, 8], "open"),
            _door("hall", "parlour", [8, 3], [8, 4]),
            _door("parlour", "wing", [12, 3], [12, 4]),
            _flight("stairs_0", "stairs_1"),
            _door("stairs_1", "gallery", [6.4, 8.2], [6.4, 9.4], "open"),
            _door("gallery", "hall", [8, 0.5], [8, 7.5], "overlook"),
            _door("hall", "stairs_1", [2, 8], [6.4, 8], "overlook"),
        ],
        "windows": [
            *(_window("hall", *ends, storey=storey) for ends in fronts for storey in (0, 1)),
            _window("parlour", [9.4, 0], [10.6, 0]),
            _window("gallery", [9.4, 0], [10.6, 0]),
            _window("wing", [14, 0], [16, 0]),
            _window("stairs_0", [2, 10], [2, 11]),
        ],
    }


def block(storeys: int) -> Json:
    """Like storeys of two flats with a balcony each, on either side of the stairs."""
    plan: Json = {"rooms": [], "doors": [_door("outside", "stairs_0", [6.6, 0], [7.6, 0])], "windows": []}
    for storey in range(storeys):
        stairs, west, east = (f"{name}_{storey}" for name in ("stairs", "west", "east"))
        plan["rooms"] += [
            _room(stairs, "stairs", storey, rectangle(6, 0, 8.4, 5)),
            _room(west, "living_room", storey, rectangle(0, 0, 6, 5)),
            _room(east, "bedroom", storey, rectangle(8.4, 0, 13, 5)),
        ]
        plan["doors"] += [_door(stairs, west, [6, 0.3], [6, 1.2]), _door(stairs, east, [8.4, 0.3], [8.4, 1.2])]
        plan["windows"] += [_window(west, [0, 1.5], [0, 3.5]), _window(east, [10, 0], [11.4, 0])]
        if storey:
            plan["rooms"].append(_room(f"balcony_{storey}", "balcony", storey, rectangle(0, -2, 5, 0)))
            plan["doors"].append(_door(west, f"balcony_{storey}", [2, 0], [2.9, 0]))
            plan["doors"].append(_flight(f"stairs_{storey - 1}", stairs))
    return plan


def with_fire_escape(storeys: int) -> Json:
    """A block with a door to the outside at one place on each upper storey."""
    plan = block(storeys)
    plan["doors"] += [_door("outside", f"west_{storey}", [3, 5], [3.9, 5]) for storey in range(1, storeys)]
    return plan


def loft(set_back: bool = False) -> Json:
    """A flat with a room on top, which only a door to the outside leads to. It may open over the lower roof."""
    plan = flat()
    plan["rooms"].append(_room("loft", "bedroom", 1, rectangle(0, 0, 4, 5)))
    x = 4 if set_back else 0
    plan["doors"].append(_door("outside", "loft", [x, 0.3], [x, 1.2]))
    return plan
