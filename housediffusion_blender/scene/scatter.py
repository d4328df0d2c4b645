"""A building's props, as instances on the loose vertices of its mesh. All buildings share the props' meshes."""

import zlib
from typing import Any

import bpy
import numpy as np

from .tree import Object

MODIFIER = "Furniture"
_GROUP = "HouseDiffusion Furniture"
_MODEL, _TURN = "prop_model", "prop_turn"  # on each vertex; the models count from 1
_NODE_SPACING = 200


def scatter(mesh: Any, meshes: list[Any], turns: list[float]) -> list[Object]:
    """Notes one prop on each of a mesh's last vertices. Returns their models, for `show_props`."""
    models = {each: _model_object(each) for each in dict.fromkeys(meshes)}
    in_order = sorted(models, key=lambda each: models[each].name)  # as the Collection Info node has them
    numbers = {each: number for number, each in enumerate(in_order, 1)}
    _store_at_end(mesh, _MODEL, "INT", np.array([numbers[each] for each in meshes], np.int32))
    _store_at_end(mesh, _TURN, "FLOAT", np.array(turns, np.float32))
    return list(models.values())


def show_props(obj: Object, models: list[Object]) -> None:
    """In the place of any earlier ones."""
    modifier = obj.modifiers.get(MODIFIER)
    if not models:
        if modifier:
            obj.modifiers.remove(modifier)
        return
    collection = bpy.data.collections.new(f".{obj.data.name} props")
    for model in models:
        collection.objects.link(model)
    if not modifier:
        modifier = obj.modifiers.new(MODIFIER, "NODES")
        modifier.node_group = bpy.data.node_groups.get((_GROUP, None)) or _new_group()
    _set_input(modifier, collection)


def props_collection(obj: Object) -> Any:
    """The collection of the models that a building shows, if it has props."""
    modifier = obj.modifiers.get(MODIFIER)
    if not (modifier and modifier.type == "NODES" and modifier.node_group):
        return None
    if bpy.app.version >= (5, 2):
        return getattr(modifier.properties.inputs, _input_name(modifier)).value
    return modifier.get(_input_name(modifier))


def _set_input(modifier: Any, collection: Any) -> None:
    if bpy.app.version >= (5, 2):
        getattr(modifier.properties.inputs, _input_name(modifier)).value = collection
    else:
        modifier[_input_name(modifier)] = collection


def _input_name(modifier: Any) -> str:
    return modifier.node_group.interface.items_tree["Props"].identifier


def _model_object(mesh: Any) -> Object:
    """Its name begins with a number of ten digits, so that Blender's order of names and Python's agree."""
    name = f".{zlib.crc32(mesh.name.encode()) + 10**9} {mesh.name[:40]}"
    obj = bpy.data.objects.get((name, None))
    return obj if obj and obj.data == mesh else bpy.data.objects.new(name, mesh)


def _store_at_end(mesh: Any, name: str, kind: str, values: np.ndarray) -> None:
    padded = np.pad(values, (len(mesh.vertices) - len(values), 0))
    mesh.attributes.new(name, kind, "POINT").data.foreach_set("value", padded)


def _new_group() -> Any:
    group: Any = bpy.data.node_groups.new(_GROUP, "GeometryNodeTree")
    group.is_modifier = True
    group.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    group.interface.new_socket("Geometry", in_out="INPUT", socket_type="NodeSocketGeometry")
    group.interface.new_socket("Props", in_out="INPUT", socket_type="NodeSocketCollection")

    def node(kind: str, inputs: dict[Any, Any], **settings: Any) -> Any:
        made = group.nodes.new(kind)
        made.location.x = _NODE_SPACING * len(group.nodes)
        for name, value in settings.items():
            setattr(made, name, value)
        for socket, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                group.links.new(value, made.inputs[socket])
            else:
                made.inputs[socket].default_value = value
        return made.outputs

    given = node("NodeGroupInput", {})
    model = node("GeometryNodeInputNamedAttribute", {"Name": _MODEL}, data_type="INT")["Attribute"]
    turn = node("GeometryNodeInputNamedAttribute", {"Name": _TURN}, data_type="FLOAT")["Attribute"]
    placing = {
        "Points": given["Geometry"],
        "Selection": model,
        "Instance": node("GeometryNodeCollectionInfo", {"Collection": given["Props"], "Separate Children": True})[0],
        "Pick Instance": True,
        "Instance Index": node("ShaderNodeMath", {0: model, 1: 1}, operation="SUBTRACT")[0],
        "Rotation": node("ShaderNodeCombineXYZ", {"Z": turn})[0],
    }
    joined = node("GeometryNodeJoinGeometry", {0: node("GeometryNodeInstanceOnPoints", placing)[0]})[0]
    group.links.new(given["Geometry"], joined.node.inputs[0])
    node("NodeGroupOutput", {0: joined})
    return group
