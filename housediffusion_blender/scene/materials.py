"""The materials that all houses share. Each is made once and never touched again, so the designer's changes last."""

from typing import Any

import bpy

from ..catalog.finishes import Colour, Finish
from ..catalog.settings import FINISHED
from ..house.surfaces import finish_of, solid_view_colour
from .maps import TILE
from .records import PREFIX
from .textures import colour_image, normal_image, pattern_image, roughness_image

REPLACEMENT = f"{PREFIX}_replacement"  # on a shared material: the designer's, which all houses have in its place
_ROLE = f"{PREFIX}_role"
_NODE_SPACING = 320
_UV_OUTPUT, _MAPPING_SCALE = 2, 3  # the numbers of sockets


class Library:
    """The shared materials by role, found again even when the designer has renamed them."""

    def __init__(self) -> None:
        self._found: dict[str, bpy.types.Material] = {}
        for material in bpy.data.materials:
            role = None if material.library else material.get(_ROLE)
            # A designer's copy has the same role under another name.
            if role and (role not in self._found or material.name == _name_of(role)):
                self._found[role] = material

    def __getitem__(self, role: str) -> bpy.types.Material:
        if role not in self._found:
            material = self._found[role] = new_material(role)
            material[_ROLE] = role
            material.use_fake_user = True  # outlives a change of look
        return self._found[role]


def new_material(role: str) -> Any:
    """A material with the finish that the catalog gives a role."""
    finish = finish_of(role)
    material: Any = bpy.data.materials.new(_name_of(role))
    material.diffuse_color = (*_linear(solid_view_colour(role)), finish.alpha)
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
    if finish.emission:
        inputs["Emission Color"].default_value = inputs["Base Color"].default_value
        inputs["Emission Strength"].default_value = finish.emission
    if finish.alpha < 1:
        material.surface_render_method = "BLENDED"
    if finish.pattern:
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = pattern_image(finish.pattern, finish.colour)
        texture.location = shader.location.x - _NODE_SPACING, shader.location.y
        tree.links.new(texture.outputs[0], inputs["Base Color"])
    if finish.substance:
        _add_maps(tree, shader, finish.substance, finish)
    return material


def _add_maps(tree: Any, shader: Any, substance: str, finish: Finish) -> None:
    """In the only arrangement that both the glTF and the FBX exporter read: each image straight to its input."""
    inputs = {socket.identifier: socket for socket in shader.inputs}

    def node(kind: str, column: int, row: int) -> Any:
        made = tree.nodes.new(kind)
        made.location = shader.location.x - column * _NODE_SPACING, shader.location.y - row * _NODE_SPACING
        return made

    mapping = node("ShaderNodeMapping", 3, 1)
    mapping.inputs[_MAPPING_SCALE].default_value = (1 / TILE, 1 / TILE, 1.0)
    tree.links.new(node("ShaderNodeTexCoord", 4, 1).outputs[_UV_OUTPUT], mapping.inputs[0])
    colour, roughness, normal = textures = [node("ShaderNodeTexImage", 2, row) for row in range(3)]
    colour.image = colour_image(substance, finish.colour)
    roughness.image = roughness_image(substance)
    normal.image = normal_image(substance)
    for texture in textures:
        tree.links.new(mapping.outputs[0], texture.inputs[0])
    bumps = node("ShaderNodeNormalMap", 1, 2)
    tree.links.new(normal.outputs[0], bumps.inputs[1])
    tree.links.new(bumps.outputs[0], inputs["Normal"])
    tree.links.new(roughness.outputs[0], inputs["Roughness"])
    tree.links.new(colour.outputs[0], inputs["Base Color"])
    if finish.alpha < 1:
        tree.links.new(colour.outputs[1], inputs["Alpha"])
    tree.nodes.active = colour  # which the solid view shows


def _name_of(role: str) -> str:
    """Engines make files of materials, and Windows allows no colon in those."""
    return role.removeprefix(f"{FINISHED}_").replace(":", "_") if ":" in role else role


def _linear(colour: Colour) -> list[float]:
    """Undoes the sRGB curve."""
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]
