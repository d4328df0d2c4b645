"""The names of a house's surfaces, and what each is made of in a look and a style.

A surface is a word such as `roof`, or a word and a room type, such as `floor_kitchen`. With its look in front
it is a role, which names a material that all houses share. A role says all that its material needs, so in a style
it goes on with a substance and a colour: `finished_roof:slates:4b515b`.
"""

from ..catalog.finishes import FLOORS, LOOK_FINISHES, Colour, Finish, hex_code, srgb
from ..catalog.room_types import ROOM_TYPES, STAIRS, RoomType
from ..catalog.settings import BLOCKOUT, FINISHED, MASSING, PLAIN, Settings
from ..catalog.styles import SURFACES, Style, style_of
from ..catalog.substances import SUBSTANCES, Material
from .naming import safe_name

UNSEEN = "collision"  # the role of what only collides

_WHITE = (1.0, 1.0, 1.0)
_PLASTER, _TINT = 0.96, 0.25  # a plain wall is plaster, with this share of its room's colour
_BLOCKOUT_STAND_INS = {"facade": "wall", "trim": "slab", "deck": "roof", "stair": "slab", "tread": f"floor_{STAIRS}"}
_PLAIN = style_of(Settings())
_WALLS = {  # by a room's base; the others have `wall`
    "living_room": "living_wall",
    "dining_room": "living_wall",
    "study": "living_wall",
    "bedroom": "bedroom_wall",
    "bathroom": "wet_wall",
    "storage": "service_wall",
    "utility": "service_wall",
    "garage": "service_wall",
}


def room_surface(element: str, room_type: RoomType) -> str:
    """The `floor`, `wall` or `volume` of a room. Two houses may define one type differently, so theirs spell it out."""
    shipped = ROOM_TYPES.get(room_type.name)
    if shipped and (shipped.colour, shipped.floor) == (room_type.colour, room_type.floor):
        return f"{element}_{room_type.name}"
    colour = room_type.hex_colour.removeprefix("#")
    return f"{element}_{safe_name(room_type.name)} {room_type.base} {room_type.floor} {colour}"


def wall_surface(base: str) -> str:
    """Which of a style's surfaces the walls of a room of this base have."""
    return _WALLS.get(base, "wall")


def own_surface(name: str, material: Material) -> str:
    """A surface that is made of this in every style."""
    return f"{name}:{material.substance}:{hex_code(material.colour).removeprefix('#')}"


def role_of(look: str, surface: str, style: Style = _PLAIN) -> str:
    """The name of the material that a surface has in a look."""
    if look == MASSING:
        return f"{look}_{surface}" if surface.startswith("volume_") else "massing_roof"
    if look == BLOCKOUT:
        return f"{look}_{_in_blockout(surface)}"
    of_a_room = _is_of_a_room(surface)
    if ":" in surface or (style.name == PLAIN and (of_a_room or surface in LOOK_FINISHES[FINISHED])):
        return f"{look}_{surface}"
    if of_a_room:
        element, _, room = surface.partition("_")
        base, floor, _ = _room_in(room)
        surface = f"floor_{floor}" if element == "floor" else wall_surface(base)
    return f"{look}_{own_surface(surface, style.materials[surface])}"


def purpose_of(role: str) -> str:
    """A role without what a style and a seed have made of it."""
    return role.partition(":")[0]


def finish_of(role: str) -> Finish:
    """What a role's material is made of."""
    if role == UNSEEN:
        return Finish(_WHITE, roughness=1.0, alpha=0.0)
    if ":" in role:
        _, name, code = role.split(":")
        made = SUBSTANCES[name]
        maps = name if made.textured else None
        return Finish(srgb(code), None, made.roughness, made.metallic, made.alpha, made.emission, maps)
    look, _, surface = role.partition("_")
    if surface in LOOK_FINISHES[look]:
        return LOOK_FINISHES[look][surface]
    element, _, room = surface.partition("_")
    _, floor, colour = _room_in(room)
    if look != FINISHED:
        return Finish(colour, "grid" if look == BLOCKOUT else None)
    if element == "floor":
        return FLOORS[floor]
    red, green, blue = ((1 - _TINT) * _PLASTER + _TINT * channel for channel in colour)
    return Finish((red, green, blue))


def solid_view_colour(role: str) -> Colour:
    """The solid viewport is dim and has no textures, so floors take their bubble's colour and cut walls are white."""
    element, _, room = purpose_of(role).partition("_")[2].partition("_")
    if element == "floor" and ":" not in role:
        return _room_in(room)[2]
    return _WHITE if element == "section" else finish_of(role).colour


def _is_of_a_room(surface: str) -> bool:
    return surface.startswith(("floor_", "wall_")) and surface not in SURFACES and ":" not in surface


def _in_blockout(surface: str) -> str:
    if _is_of_a_room(surface):
        return "wall" if surface.startswith("wall_") else surface
    return surface if surface in LOOK_FINISHES[BLOCKOUT] else _BLOCKOUT_STAND_INS.get(surface, "slab")


def _room_in(text: str) -> tuple[str, str, Colour]:
    """The base, floor and colour that `room_surface` wrote."""
    if room_type := ROOM_TYPES.get(text):
        return room_type.base, room_type.floor, room_type.colour
    _, base, floor, colour = text.split()
    return base, floor, srgb(colour)
