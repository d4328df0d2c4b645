"""Keeping staged houses as plain data, so that many can be put on one stage once they have all been made."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
from mathutils import Matrix

from ..scene.built import plain
from ..scene.tree import Object, lineage
from .mesh_data import MeshData
from .stage import ExportScene


@dataclass(frozen=True)
class _Node:
    name: str
    parent: str | None
    matrix: Matrix
    properties: dict[str, Any]
    mesh: bytes | None  # its fingerprint
    lamp: dict[str, Any] | None
    is_hidden: bool


class Packed:
    """Meshes that look the same are kept once. Materials are known by name, since a stage's own go with it."""

    def __init__(self) -> None:
        self.groups: list[tuple[str, list[_Node]]] = []
        self._meshes: dict[bytes, MeshData] = {}

    def add(self, stage: ExportScene, name: str, place: Matrix) -> None:
        """All that is on a stage, to stand at a place under that name."""
        fingerprints = {obj.data: b"" for obj in stage.scene.objects if obj.type == "MESH"}
        for mesh in fingerprints:
            data = MeshData.of(mesh)
            data = replace(data, materials=[material and material.name_full for material in data.materials])
            fingerprints[mesh] = data.fingerprint()
            self._meshes.setdefault(fingerprints[mesh], data)
        nodes = [
            _Node(
                name=obj.name,
                parent=obj.parent and obj.parent.name,
                matrix=obj.matrix_basis.copy() if obj.parent else place @ obj.matrix_basis,
                properties={key: plain(value) for key, value in obj.items()},
                mesh=fingerprints.get(obj.data),
                lamp=_lamp_of(obj.data) if obj.type == "LIGHT" else None,
                is_hidden=obj in stage.hidden,
            )
            for obj in sorted(stage.scene.objects, key=lambda obj: len(list(lineage(obj))))
        ]
        self.groups.append((name, nodes))

    def unpack(self, stage: ExportScene, groups: list[tuple[str, list[_Node]]]) -> None:
        """Each object's name gets its group's number, so that no two houses share one."""
        materials = {material.name_full: material for material in bpy.data.materials}
        meshes: dict[bytes, Any] = {}
        for number, (name, nodes) in enumerate(groups):
            made: dict[str | None, Object] = {None: None}
            for node in nodes:
                if node.mesh and node.mesh not in meshes:
                    data = self._meshes[node.mesh]
                    found = [each and (materials.get(each) or stage.material(each)) for each in data.materials]
                    meshes[node.mesh] = replace(data, materials=found).write(bpy.data.meshes.new("staged"))
                content = meshes[node.mesh] if node.mesh else node.lamp and _new_lamp(node.lamp)
                obj = made[node.name] = stage.add(_numbered(node.name, number) if node.parent else name, content)
                obj.parent, obj.matrix_basis = made[node.parent], node.matrix
                obj.id_properties_ensure().update(node.properties)
                if node.is_hidden:
                    stage.hidden.add(obj)


def _numbered(name: str, number: int) -> str:
    """In front of the name, but behind the prefix by which Unreal knows a hull."""
    prefix = "UCX_" if name.startswith("UCX_") else ""
    return f"{prefix}{number}_{name.removeprefix(prefix)}"


def _lamp_of(light: Any) -> dict[str, Any]:
    return {"type": light.type, "color": light.color[:], "energy": light.energy}


def _new_lamp(settings: dict[str, Any]) -> Any:
    light: Any = bpy.data.lights.new("lamp", settings["type"])
    light.color, light.energy = settings["color"], settings["energy"]
    return light
