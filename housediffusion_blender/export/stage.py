"""A throwaway scene, from which a file is written. Striking it leaves the designer's file as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..house.geometry.buffers import buffers
from ..house.geometry.shape import Shape
from ..house.naming import Names
from ..house.surfaces import UNSEEN
from ..scene.materials import new_material
from ..scene.meshes import Arrays, write_mesh
from ..scene.tree import Object
from ..scene.watch import unwatched

DARK, GRASS = "dark_window", "grass"
_OWN_MATERIALS = {  # linear colour with alpha, and roughness
    UNSEEN: ((1.0, 1.0, 1.0, 0.0), 1.0),
    DARK: ((0.02, 0.03, 0.04, 1.0), 0.15),
    GRASS: ((0.12, 0.19, 0.07, 1.0), 1.0),
}
# The kinds of data that an export makes, and where Blender keeps each.
_KINDS = {
    "OBJECT": "objects",
    "MESH": "meshes",
    "SCENE": "scenes",
    "MATERIAL": "materials",
    "LIGHT": "lights",
    "IMAGE": "images",
    "COLLECTION": "collections",
}


class ExportScene:
    """All data that is made while it stands is its own, and goes with it."""

    def __init__(self, units_per_metre: float) -> None:
        self.units_per_metre = units_per_metre
        self._displaced: list[tuple[Any, str]] = []
        self._materials: dict[str, Any] = {}
        self.hidden: set[Object] = set()
        self.left_out: list[str] = []  # the objects that the designer hid
        self._names = Names()
        self.scene: Any = bpy.data.scenes.new("house")
        self.scene.unit_settings.scale_length = 1 / units_per_metre
        self._give_name(self.scene, "house")

    def add(self, name: str, data: Any = None) -> Object:
        """A new object in the scene."""
        obj = bpy.data.objects.new("staged", data)
        self.scene.collection.objects.link(obj)
        self.name(obj, name)
        return obj

    def name(self, obj: Object, wanted: str) -> None:
        """Names an object of the stage, and its mesh if that is the stage's too."""
        self._give_name(obj, self._names.claim(wanted))
        if obj.type == "MESH" and self._owns(obj.data) and obj.data.users == 1:
            self._give_name(obj.data, obj.name)

    def hide(self, collider: Object) -> None:
        """Makes a mesh transparent, and marks it invisible in the formats that can."""
        if not collider.data.materials:
            collider.data.materials.append(self.material(UNSEEN))
        self.hidden.add(collider)

    def mesh_of(self, shape: Shape) -> Any:
        """A new mesh, without materials."""
        mesh = bpy.data.meshes.new("staged")
        write_mesh(mesh, Arrays.of(buffers(shape), origin=0j, units_per_metre=1.0))
        return mesh

    def material(self, name: str) -> Any:
        """One of the few that only exports have."""
        if name not in self._materials:
            material = self._materials[name] = new_material(UNSEEN)
            self._give_name(material, name)
            colour, roughness = _OWN_MATERIALS[name]
            shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
            inputs = {socket.identifier: socket for socket in shader.inputs}
            inputs["Base Color"].default_value = material.diffuse_color = colour
            inputs["Alpha"].default_value, inputs["Roughness"].default_value = colour[3], roughness
        return self._materials[name]

    def finish(self) -> None:
        """Works out every object's place."""
        self.scene.view_layers[0].update()
        for obj in self.hidden:  # not before, since Blender skips hidden objects
            obj.hide_viewport = obj.hide_render = True

    def strike(self) -> None:
        """Removes all that is its own, and gives back the names that it took."""
        blocks = (block for kind in _KINDS.values() for block in getattr(bpy.data, kind))
        bpy.data.batch_remove(list(filter(self._owns, blocks)))
        for holder, name in self._displaced:
            holder.name = name

    def _owns(self, block: Any) -> bool:
        """Blender numbers data as it is made."""
        return bool(block.session_uid >= self.scene.session_uid)

    def _give_name(self, block: Any, name: str) -> None:
        """Names a block exactly. Whatever has that name steps aside until the stage is struck."""
        block.name = name
        if block.name == name:
            return
        holder = getattr(bpy.data, _KINDS[block.id_type]).get((name, None))
        if holder and not holder.is_property_readonly("name"):
            if not self._owns(holder):
                self._displaced.append((holder, name))
            holder.name = f"~{name}"
            block.name = name


@contextmanager
def new_stage(units_per_metre: float) -> Iterator[ExportScene]:
    """An empty stage, which is struck when the block ends."""
    with unwatched():
        stage = ExportScene(units_per_metre)
        try:
            yield stage
        finally:
            stage.strike()
