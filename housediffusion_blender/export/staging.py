"""A throwaway scene that holds a copy of one house as an engine wants it: whole, at the origin, with collision."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from mathutils import Matrix

from ..house.assemble import Part
from ..house.geometry.buffers import buffers
from ..house.geometry.shape import Shape
from ..house.naming import Names
from ..plan.limits import STOREYS
from ..scene.materials import UNSEEN, Library
from ..scene.meshes import write_mesh
from ..scene.records import PREFIX, Record, record_of
from ..scene.roots import units_per_metre
from ..scene.sync import built_objects
from ..scene.tree import Object, descendants, matrix_under


class Stage:
    def __init__(self, units: float) -> None:
        self.units = units  # to the metre
        self.scene: Any = bpy.data.scenes.new("house")
        self.scene.unit_settings.scale_length = 1 / units
        self.made: list[Any] = [self.scene]
        self.displaced: list[tuple[Any, str]] = []
        self.unseen: list[Object] = []
        self.names = Names()

    def give_name(self, block: Any, name: str, siblings: Any) -> None:
        """Names a block exactly; whatever has that name steps aside until the stage is struck."""
        holder = siblings.get((name, None))
        if holder and holder != block:
            self.displaced.append((holder, name))
            holder.name = f"~{name}"
        block.name = name

    def add(self, obj: Object, name: str, own_mesh: bool) -> None:
        self.made += [obj, obj.data] if own_mesh else [obj]
        self.give_name(obj, self.names.claim(name), bpy.data.objects)
        if own_mesh:
            self.give_name(obj.data, obj.name, bpy.data.meshes)
        self.scene.collection.objects.link(obj)

    def strike(self) -> None:
        names = [(holder, name) for holder, name in self.displaced if holder not in self.made]
        bpy.data.batch_remove(self.made)
        for holder, name in names:
            holder.name = name


@contextmanager
def staged(root: Object, parts: list[Part], units: float, suffix: str) -> Iterator[Any]:
    """The scene to write into a file with that suffix, in `units` to the metre."""
    stage = Stage(units)
    try:
        stage.give_name(stage.scene, "house", bpy.data.scenes)
        _copy_house(stage, root, {part.name: part for part in parts}, suffix)
        stage.scene.view_layers[0].update()
        for obj in stage.unseen:  # not before, since a hidden object's place is never worked out
            obj.hide_viewport = obj.hide_render = True
        yield stage.scene
    finally:
        stage.strike()


def _copy_house(stage: Stage, root: Object, parts: dict[str, Part], suffix: str) -> None:
    preset = root.housediffusion_house.preset if suffix != ".obj" else "real"  # OBJ carries no collision
    resize = Matrix.Scale(stage.units / units_per_metre(root), 4)
    name_of = {obj: name for name, (obj, _) in built_objects(root).items()} | {root: "house"}
    in_scene = {root, *(obj for scene in root.users_scene for obj in scene.objects)}
    copies: dict[Object, tuple[Object, Matrix]] = {}
    for source in filter(in_scene.__contains__, [root, *descendants(root)]):
        part = parts.get(name_of.get(source, ""))
        copy, resized = _copy(source, resize, own_mesh=part is not None or resize != Matrix())
        scaled = resize @ matrix_under(root, source)
        rigid = scaled @ resize.inverted()
        place = rigid if resized else scaled
        copy.parent, frame = copies.get(source.parent, (None, Matrix()))
        copy.matrix_parent_inverse, copy.matrix_basis = Matrix(), frame.inverted_safe() @ place
        copies[source] = copy, place

        solid = bool(part and part.shape and part.shape.hulls)
        suffixed = preset == "godot" and solid and part and not part.ramp
        name = name_of.get(source, source.name)
        stage.add(copy, f"{name}-col" if suffixed else name, own_mesh=copy.data != source.data)
        if part:
            _add_colliders(stage, copy, part, preset, frame.inverted_safe() @ rigid, live=suffix == ".blend")
        if solid and preset == "unity":
            copy["collider"] = "mesh"
        if suffix != ".blend":  # which stays a live house
            _prepare_properties(copy, suffix)

    for copy, _ in copies.values():
        for modifier in copy.modifiers:
            if getattr(modifier, "object", None) in copies:
                modifier.object = copies[modifier.object][0]
    top = copies[root][0]
    top.constraints.clear()
    top.animation_data_clear()
    if suffix == ".blend":
        top.housediffusion_house.cutaway, top.housediffusion_house.top_storey = False, STOREYS[-1]


def _copy(source: Object, resize: Matrix, own_mesh: bool) -> tuple[Object, bool]:
    """A visible copy, and whether it is in the stage's units. Modifiers need the old ones, and get a scale instead."""
    if source.mode == "EDIT":
        source.update_from_editmode()
    copy = source.copy()
    copy.hide_viewport = copy.hide_render = copy.hide_select = False
    if own_mesh and source.type == "MESH" and not source.modifiers:
        copy.data = source.data.copy()
        copy.data.transform(resize, shape_keys=True)
        return copy, True
    return copy, source.type == "EMPTY" and source.instance_type == "NONE"


def _colliders(name: str, part: Part, preset: str) -> dict[str, Shape]:
    """The meshes that only collide, by name."""
    if not part.shape:
        return {}
    if preset == "unreal":
        return {f"UCX_{name}_{number:02}": hull for number, hull in enumerate(part.shape.hull_shapes())}
    if part.ramp and preset == "godot":
        return {f"{name}_ramp-colonly": Shape([sheet for hull in part.shape.hull_shapes() for sheet in hull.sheets])}
    if part.ramp and preset == "unity":  # where the steps collide too, so the slopes are enough
        return {f"{name}_ramp": Shape([(UNSEEN, [top]) for top, _ in part.shape.hulls if top[0][2] != top[-1][2]])}
    return {}


def _add_colliders(stage: Stage, owner: Object, part: Part, preset: str, place: Matrix, live: bool) -> None:
    for name, shape in _colliders(owner.name, part, preset).items():
        hull: Object = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        stage.add(hull, name, own_mesh=True)
        write_mesh(hull.data, buffers(shape), part.origin, stage.units)
        hull.parent, hull.matrix_basis = owner.parent, place
        if preset == "unity":  # which has no name for what only collides
            hull["collider"] = "mesh"
            hull.data.materials.append(Library()[UNSEEN])
            stage.unseen.append(hull)
        if live:  # the next rebuild clears it away, since it would no longer fit
            hull.display_type = "WIRE"
            Record(name, name, part.storey, properties=json.dumps(dict(hull.items()))).save(hull)


def _prepare_properties(copy: Object, suffix: str) -> None:
    """Drops the add-on's bookkeeping. FBX has no lists, so it gets them as JSON."""
    record = record_of(copy)
    if record and suffix == ".fbx":
        for key, value in json.loads(record.properties).items():
            if isinstance(value, list) and not isinstance(copy.get(key, ""), str):
                copy[key] = json.dumps(list(copy[key]), ensure_ascii=False)
    for name in copy.bl_rna.properties.keys():  # noqa: SIM118
        if name.startswith(PREFIX):
            copy.property_unset(name)
    for key in [key for key in copy.keys() if key.startswith(PREFIX)]:  # noqa: SIM118
        del copy[key]
