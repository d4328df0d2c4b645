"""The markers that a house's parts hang from. An engine reads their properties."""

import cmath

from ..catalog.key_colours import key_colour
from ..plan.geometry.loops import area
from ..plan.model import Kind, Opening, Room
from .model.house import House
from .model.storey import BuiltOpening, Storey
from .naming import safe_name
from .parts import Parent, Part, Properties


def storey_marker(house: House, storey: Storey) -> Part:
    """At the height of the storey's floor, above the plan's origin."""
    number = storey.number
    name = f"storey_{number}" if number >= 0 else f"basement_{-number}"
    location = (0.0, 0.0, number * house.settings.storey_height)
    properties: Properties = {"marker": "storey", "storey": number}
    if number == 0 and house.plan.front:
        properties["front"] = house.plan.front
    if (original := house.likeness.same_plan[number]) != number:
        properties["repeats"] = original
    return Part(name, None, location=location, storey=number, properties=properties)


def room_marker(house: House, room: Room, parent: Parent) -> Part:
    """On the room's floor, where a player can stand."""
    point = house.standing_point(room)
    corners = [corner - point for corner in room.polygon]
    properties: Properties = {
        "marker": "room",
        "id": room.id,
        "type": room.type.name,
        "label": room.label,
        "tags": room.tags,
        "connections": house.connections[room.id],
        "storey": room.storey,
        "area": round(area(room.polygon), 2),
        "height": round(house.height_of(room), 3),
        "outline": [round(number, 3) for corner in corners for number in (corner.real, corner.imag)],
    }
    if room.open_air:
        properties["open_air"] = True
    if room.keys:
        properties["keys"] = list(room.keys)
    if room.type.base != room.type.name:
        properties["base"] = room.type.base
    if room.min_width:
        properties["min_width"] = round(room.min_width * house.settings.scale, 3)
    if room.storeys > 1:
        properties["storeys"] = room.storeys
    name, problem = f"room_{safe_name(room.id)}", house.warnings.get(room.id, "")
    return parent.marker(name, point, properties=properties, problem=problem)


def opening_marker(opening: BuiltOpening, parent: Parent) -> Part:
    """At the middle of the threshold or sill, with x along the wall and y into the opening's room."""
    properties: Properties = {"width": round(opening.width, 3), "height": round(opening.height, 3)}
    if opening.kind == Kind.WINDOW:
        name = f"window_{safe_name(opening.room)}"
        properties |= {"marker": "window", "room": opening.room}
    elif opening.kind == Kind.OVERLOOK:
        name = f"overlook_{safe_name(opening.room)}"
        properties |= {"marker": "overlook", "connections": list(opening.planned.between)}
    else:
        name = door_name(opening.planned.between)
        properties |= door_properties(opening.planned) | {"room": opening.room}
        if not opening.in_wall:
            properties["gate"] = True
    turn = cmath.phase(opening.direction)
    return parent.marker(name, opening.centre, opening.cut.low, turn=turn, properties=properties)


def door_name(between: tuple[str, str]) -> str:
    """The name of the marker of a door or stairs between two rooms."""
    first, second = map(safe_name, between)
    return f"door_{first}_{second}"


def door_properties(door: Opening) -> Properties:
    """What the markers of doors, open doorways and stairs have in common."""
    locks: Properties = {"key": door.key, "one_way": door.one_way, "secret": door.secret}
    locks["colour"] = door.key and key_colour(door.key)
    common: Properties = {"marker": "door", "type": door.kind.value, "tags": door.tags}
    return common | {"connections": list(door.between)} | {name: lock for name, lock in locks.items() if lock}
