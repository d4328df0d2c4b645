"""Baking a house onto a stage: plain meshes and markers about its origin, with its scale and modifiers applied."""

import json
from typing import Any

from mathutils import Matrix

from ..scene.built import plain
from ..scene.design import built_units
from ..scene.records import own_properties, record_of
from ..scene.tree import Object, flat, lineage, same_place
from .collision import Colliders
from .frames import lengths_of, squared
from .markers import VERSION, measures, step_to_free_floor
from .stage import ExportScene
from .viewport import Shown

_KEPT_AS_THEY_ARE = {"LIGHT", "CAMERA"}
_UNMOVED = flat(Matrix())


class Snapshot:
    def __init__(self, stage: ExportScene, root: Object, stretch: Matrix, has_lists: bool) -> None:
        """`has_lists` says whether the format can hold a list in a property."""
        self._stage = stage
        self._root = root
        self._stretch = stretch
        self._built_units = built_units(root)
        self._resize = Matrix.Scale(stage.units_per_metre / self._built_units, 4)
        self._has_lists = has_lists
        self._meshes: dict[object, Any] = {}
        self.top = stage.add("house")
        self._copy_properties(root, self.top, {"marker": "house", "version": VERSION})
        self._nodes: dict[Object, tuple[Object, Matrix]] = {root: (self.top, Matrix())}

    def take(self, objects: list[Shown], colliders: Colliders | None) -> None:
        """What hangs from an object that is left out hangs from the next one up."""
        drawn = sorted((shown for shown in objects if shown.is_drawn), key=lambda shown: len(list(lineage(shown.obj))))
        parents = {parent for shown in drawn for parent in lineage(shown.obj.parent)}
        for shown in drawn:
            self._add(shown, colliders, has_children=shown.obj in parents or bool(shown.instances))

    def _add(self, shown: Shown, colliders: Colliders | None, has_children: bool) -> None:
        obj, record = shown.obj, record_of(shown.obj)
        parent = next((self._nodes[each] for each in lineage(obj) if each in self._nodes), self._nodes[self._root])
        place = self._stretch @ shown.place @ step_to_free_floor(obj, self._built_units)
        # Engines want structure unscaled. Anything else keeps its scale, so that copies go on sharing their mesh.
        keeps_scale = not has_children and (not record or bool(record.source))
        data = shown.mesh or (obj.data if obj.type in _KEPT_AS_THEY_ARE else None)
        node, frame = self._node(shown.name, data, place, parent, keeps_scale)
        self._nodes[obj] = node, frame
        self._copy_properties(obj, node, measures(obj, place) if record else {})
        if colliders:
            colliders.add(node, shown, frame.inverted_safe() @ self._resize @ place)
        for name, mesh, instance_place in shown.instances:
            self._node(name, mesh, place @ instance_place, (node, frame), keeps_scale=True)

    def _node(
        self, name: str, data: Any, place: Matrix, parent: tuple[Object, Matrix], keeps_scale: bool
    ) -> tuple[Object, Matrix]:
        """A new object and its frame. `place` is in the scene's units."""
        resized = self._resize @ place
        frame = squared(resized)
        lengths = lengths_of(place)
        if keeps_scale and min(lengths) > 0:
            frame @= Matrix.Diagonal(lengths).to_4x4()
        if data and data.id_type == "MESH":
            data = self._baked(data, frame.inverted_safe() @ resized) if data.vertices else None
        node = self._stage.add(name, data)
        node.parent, parent_frame = parent
        node.matrix_basis = parent_frame.inverted_safe() @ frame
        return node, frame

    def _baked(self, mesh: Any, matrix: Matrix) -> Any:
        key = mesh, tuple(round(number, 4) for number in flat(matrix))
        if key not in self._meshes:
            baked = self._meshes[key] = mesh.copy()
            if not same_place(flat(matrix), _UNMOVED):
                baked.transform(matrix)
            if matrix.is_negative:
                baked.flip_normals()
        return self._meshes[key]

    def _copy_properties(self, obj: Object, node: Object, changes: dict[str, object]) -> None:
        for key, value in ({key: obj[key] for key in own_properties(obj)} | changes).items():
            is_list = isinstance(plain(value), list) and not self._has_lists
            is_ours = is_list and (record := record_of(obj)) and key in json.loads(record.properties)
            if value is not None:
                node[key] = json.dumps(plain(value), ensure_ascii=False) if is_ours else value
