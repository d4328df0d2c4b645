"""The materials that all houses share. Each is made once and never touched again, so the user's changes last."""

from dataclasses import dataclass
from typing import Any

import bpy

from ..catalog.room_types import ROOM_TYPES, Colour, srgb
from .textures import pattern_image

UNSEEN = "collision"  # the role of what only collides
_ROLE = "housediffusion_role"


@dataclass(frozen=True)
class _Finish:
    colour: Colour
    pattern: str | None = None
    roughness: float = 0.8
    metallic: float = 0.0
    alpha: float = 1.0


_CONCRETE = _Finish(srgb("#a9a7a2"))
_BOARDS = _Finish(srgb("#c9a173"), "boards", roughness=0.5)
_TILES = _Finish(srgb("#dcd8cf"), "tiles", roughness=0.35)
_FLOORS = {
    "bedroom": _Finish(srgb("#dbbf9a"), "boards", roughness=0.5),
    "kitchen": _TILES,
    "utility": _TILES,
    "entrance": _TILES,
    "bathroom": _Finish(srgb("#b4cdd1"), "tiles", roughness=0.3),
    "storage": _CONCRETE,
    "garage": _CONCRETE,
    "balcony": _Finish(srgb("#9a8168"), "boards"),
    "courtyard": _Finish(srgb("#b5b19f"), "paving"),
}
_FINISHED = {
    "facade": _Finish(srgb("#ebe4d6")),
    "ceiling": _Finish(srgb("#f6f5f1")),
    "section": _Finish(srgb("#45464b")),
    "slab": _CONCRETE,
    "deck": _Finish(srgb("#7c7e82")),
    "roof": _Finish(srgb("#b0624a"), "shingles"),
    "trim": _Finish(srgb("#f7f6f2"), roughness=0.45),
    "sash": _Finish(srgb("#3d4247"), roughness=0.45),
    "leaf": _Finish(srgb("#b88c5f"), roughness=0.5),
    "metal": _Finish(srgb("#35383c"), roughness=0.4, metallic=0.6),
    "stair": _Finish(srgb("#f7f6f2")),
    "tread": _BOARDS,
    "glass": _Finish(srgb("#b9d9e6"), roughness=0.05, alpha=0.25),
}
_BLOCKOUT = {"wall": "#d9dadc", "section": "#5b5f66", "roof": "#8d939c", "slab": "#a4a7ac", "ceiling": "#eeeeee"}
_BLOCKOUT_SURFACES = {"facade": "wall", "trim": "slab", "deck": "roof", "stair": "slab", "tread": "floor_stairs"}


def role_of(look: str, surface: str) -> str:
    """The name of the material that a surface, such as `floor_kitchen`, has in a look."""
    if look == "massing" and not surface.startswith("volume_"):
        return "massing_roof"
    if look == "blockout":
        surface = "wall" if surface.startswith("wall_") else _BLOCKOUT_SURFACES.get(surface, surface)
    return f"{look}_{surface}"


class Library:
    """The shared materials by role, found again even when the user has renamed them."""

    def __init__(self) -> None:
        self._found: dict[str, bpy.types.Material] = {}
        for material in bpy.data.materials:
            role = material.get(_ROLE)
            # A user's copy has the same role under another name.
            if role and (role not in self._found or material.name == role):
                self._found[role] = material

    def __getitem__(self, role: str) -> bpy.types.Material:
        if role not in self._found:
            self._found[role] = _new_material(role)
        return self._found[role]


def _finish(role: str) -> _Finish:
    look, _, surface = role.partition("_")
    element, _, room_type = surface.partition("_")
    if role == UNSEEN:
        return _Finish((1.0, 1.0, 1.0), roughness=1.0, alpha=0.0)
    if look == "massing":
        return _Finish(ROOM_TYPES[room_type].colour if room_type else srgb("#e4e2dd"))
    if look == "blockout":
        return _Finish(ROOM_TYPES[room_type].colour if room_type else srgb(_BLOCKOUT[surface]), "grid")
    if element == "wall":
        red, green, blue = (0.75 * 0.96 + 0.25 * channel for channel in ROOM_TYPES[room_type].colour)
        return _Finish((red, green, blue))
    return _FLOORS.get(room_type, _BOARDS) if element == "floor" else _FINISHED[surface]


def _solid_view_colour(role: str, finish: _Finish) -> Colour:
    """The solid viewport is dim and has no textures, so floors take their bubble's colour and cut walls are white."""
    element, _, room_type = role.partition("_")[2].partition("_")
    return (
        ROOM_TYPES[room_type].colour
        if element == "floor"
        else (1.0, 1.0, 1.0)
        if element == "section"
        else finish.colour
    )


def _linear(colour: Colour) -> list[float]:
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]


def _new_material(role: str) -> bpy.types.Material:
    finish = _finish(role)
    material: Any = bpy.data.materials.new(role)
    material[_ROLE] = role
    material.use_fake_user = True  # outlives a change of look
    material.diffuse_color = (*_linear(_solid_view_colour(role, finish)), finish.alpha)
    material.roughness = finish.roughness
    material.use_backface_culling = True
    if not material.node_tree:
        material.use_nodes = True
    tree = material.node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    inputs = {socket.identifier: socket for socket in shader.inputs}
    inputs["Base Color"].default_value = (*_linear(finish.colour), 1.0)
    inputs["Roughness"].default_value = finish.roughness
    inputs["Metallic"].default_value = finish.metallic
    inputs["Alpha"].default_value = finish.alpha
    if finish.alpha < 1:
        material.surface_render_method = "BLENDED"
    if finish.pattern:
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = pattern_image(finish.pattern, finish.colour)
        texture.location = shader.location.x - 320, shader.location.y
        tree.links.new(texture.outputs[0], inputs["Base Color"])
    return material
