"""The names of a house's surfaces, and what each is made of in a look.

A surface is a word such as `roof`, or a word and a room type, such as `floor_kitchen`. With its look in front
it is a role, which names a material that all houses share. A role says all that its material needs.
"""

from ..catalog.finishes import FLOORS, LOOK_FINISHES, Colour, Finish, srgb
from ..catalog.room_types import ROOM_TYPES, STAIRS, RoomType
from ..catalog.settings import BLOCKOUT, FINISHED, MASSING
from .naming import safe_name

UNSEEN = "collision"  # the role of what only collides

_WHITE = (1.0, 1.0, 1.0)
_PLASTER, _TINT = 0.96, 0.25  # a finished wall is plaster, with this share of its room's colour
_BLOCKOUT_STAND_INS = {"facade": "wall", "trim": "slab", "deck": "roof", "stair": "slab", "tread": f"floor_{STAIRS}"}


def room_surface(element: str, room_type: RoomType) -> str:
    """The `floor`, `wall` or `volume` of a room. Two houses may define one type differently, so theirs spell it out."""
    shipped = ROOM_TYPES.get(room_type.name)
    if shipped and (shipped.colour, shipped.floor) == (room_type.colour, room_type.floor):
        return f"{element}_{room_type.name}"
    return f"{element}_{safe_name(room_type.name)} {room_type.floor} {room_type.hex_colour.removeprefix('#')}"


def role_of(look: str, surface: str) -> str:
    """The name of the material that a surface has in a look."""
    if look == MASSING and not surface.startswith("volume_"):
        return "massing_roof"
    if look == BLOCKOUT:
        surface = "wall" if surface.startswith("wall_") else _BLOCKOUT_STAND_INS.get(surface, surface)
    return f"{look}_{surface}"


def finish_of(role: str) -> Finish:
    """What a role's material is made of."""
    if role == UNSEEN:
        return Finish(_WHITE, roughness=1.0, alpha=0.0)
    look, _, surface = role.partition("_")
    if surface in LOOK_FINISHES[look]:
        return LOOK_FINISHES[look][surface]
    element, _, room = surface.partition("_")
    colour, floor = _colour_and_floor(room)
    if look != FINISHED:
        return Finish(colour, "grid" if look == BLOCKOUT else None)
    if element == "floor":
        return floor
    red, green, blue = ((1 - _TINT) * _PLASTER + _TINT * channel for channel in colour)
    return Finish((red, green, blue))


def solid_view_colour(role: str) -> Colour:
    """The solid viewport is dim and has no textures, so floors take their bubble's colour and cut walls are white."""
    element, _, room = role.partition("_")[2].partition("_")
    if element == "floor":
        return _colour_and_floor(room)[0]
    return _WHITE if element == "section" else finish_of(role).colour


def _colour_and_floor(room: str) -> tuple[Colour, Finish]:
    """Reads back what `room_surface` wrote."""
    if room in ROOM_TYPES:
        return ROOM_TYPES[room].colour, FLOORS[ROOM_TYPES[room].floor]
    _, floor, colour = room.split()
    return srgb(colour), FLOORS[floor]
