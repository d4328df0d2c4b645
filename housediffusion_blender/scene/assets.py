"""The designer's own props: the objects and collections in a collection, matched to props by their names.

Each is baked into one mesh that stands on its origin, which all of its props share.
"""

import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..catalog.definitions import keyword
from ..catalog.props.choices import Asset
from ..plan.errors import HouseError
from .meshes import checksum, positions_of
from .records import PREFIX, RECORD, unnumbered
from .tree import Object, flat, lineage, place_in

BAKED = f"{PREFIX}_baked"  # on such a mesh: its checksum, and its size in the scene's units

_MADE_OF_FACES = {"MESH", "CURVE", "SURFACE", "FONT"}
_THINNEST = 0.005  # metres
_MOST_FILES = 500  # in an asset library

Pieces = list[tuple[Object, Matrix]]


def assets_in(collection: Any, known: Collection[str], units_per_metre: float) -> tuple[Asset, ...]:
    """Those that stand for one of the known names of props. An asset's name is its mesh's."""
    assets = []
    for key, pieces in _candidates(collection, known):
        if pieces and (mesh := _baked(key, pieces)):
            width, depth, height = (
                max(round(length / units_per_metre, 4), _THINNEST) for length in mesh[BAKED]["size"]
            )
            assets.append(Asset(mesh.name, (key,), width, depth, height))
    return tuple(assets)


def key_of(name: str, known: Collection[str]) -> str:
    """The longest known name that a name ends in, or else has in it: `Oak Coffee Table.001` is a `coffee_table`."""
    words = keyword(unnumbered(name).replace(".", " ")).split("_")
    spans = [(start, end) for end in range(len(words), 0, -1) for start in range(end)]
    return next(filter(known.__contains__, ("_".join(words[start:end]) for start, end in spans)), "")


def load_assets(path: Path, known: Collection[str]) -> Any:
    """A new collection, outside the scene, with the props of a .blend file or of the assets in a folder of them."""
    files = sorted(path.rglob("*.blend")) if path.is_dir() else [path]
    if len(files) > _MOST_FILES:
        raise HouseError(f"{path} holds {len(files)} .blend files. Choose a folder with at most {_MOST_FILES}.")
    libraries: Any = bpy.data.libraries
    objects, collections = [], []
    for file in files:
        if bpy.data.filepath and file.resolve() == Path(bpy.data.filepath).resolve():
            continue
        try:
            with libraries.load(str(file), assets_only=path.is_dir()) as (source, target):
                target.collections = [name for name in source.collections if key_of(name, known)]
                target.objects = [name for name in source.objects if key_of(name, known) or not path.is_dir()]
        except OSError as error:
            raise HouseError(f"{file} cannot be read as a .blend file.") from error
        objects += target.objects
        collections += target.collections
    grouped = {obj for collection in collections for obj in collection.all_objects}
    objects = [obj for obj in objects if obj not in grouped and _key_of_object(list(lineage(obj))[-1], known)]
    if not objects and not collections:
        raise HouseError(f"Nothing in {path} is named after a prop, such as 'bed', 'chair' or 'sofa'.")
    library = bpy.data.collections.new(f"Props from {path.stem}")
    for obj in objects:
        library.objects.link(obj)
    for collection in collections:
        library.children.link(collection)
    return library


def _key_of_object(obj: Object, known: Collection[str]) -> str:
    """By its custom property `type`, its name, or one of its tags as an asset."""
    tags = [tag.name for tag in obj.asset_data.tags] if obj.asset_data else []
    return next(filter(None, (key_of(name, known) for name in (str(obj.get("type", "")), obj.name, *tags))), "")


def _candidates(collection: Any, known: Collection[str]) -> Iterator[tuple[str, Pieces]]:
    """An object with its children is one asset, and so is a collection that has a prop's name."""
    members = {obj for obj in collection.objects if RECORD not in obj}
    for top in sorted((obj for obj in members if obj.parent not in members), key=lambda obj: obj.name):
        if key := _key_of_object(top, known):
            upright = top.matrix_basis.to_3x3().to_4x4()
            family = [obj for obj in members if top in lineage(obj)]
            yield key, _pieces([(obj, upright @ place_in(top, obj)) for obj in family])
    for child in collection.children:
        if key := key_of(child.name, known):
            yield key, _pieces([(obj, place_in(None, obj)) for obj in child.all_objects if RECORD not in obj])
        else:
            yield from _candidates(child, known)


def _pieces(placed: Pieces) -> Pieces:
    """Those that have faces, with the objects of any collection that one is an instance of."""
    pieces = [(obj, matrix) for obj, matrix in placed if obj.type in _MADE_OF_FACES and not obj.hide_render]
    for obj, matrix in placed:
        if obj.instance_type == "COLLECTION" and obj.instance_collection:
            origin = matrix @ Matrix.Translation(-obj.instance_collection.instance_offset)
            pieces += _pieces([(each, origin @ place_in(None, each)) for each in obj.instance_collection.all_objects])
    return sorted(pieces, key=lambda piece: piece[0].name)


def _baked(key: str, pieces: Pieces) -> Any:
    """It is made again only when the asset has changed. None for an asset without faces."""
    name = f"furniture_{key[:32]}_{zlib.crc32(repr([_state(*piece) for piece in pieces]).encode()):08x}"
    if (mesh := bpy.data.meshes.get((name, None))) and BAKED in mesh:
        return mesh
    mesh = _joined(_evaluated(pieces))
    if not mesh.polygons:
        bpy.data.meshes.remove(mesh)
        return None
    points = positions_of(mesh)
    low, high = points.min(0), points.max(0)
    mesh.transform(Matrix.Translation((-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2, -low[2])))
    mesh.name = name
    mesh[BAKED] = {"size": (high - low).tolist(), "checksum": str(checksum(mesh))}
    return mesh


def was_edited(mesh: Any) -> bool:
    """Whether it is an asset's mesh that the designer has changed in a house, and not in the asset."""
    return BAKED in mesh and mesh[BAKED]["checksum"] != str(checksum(mesh))


def _state(obj: Object, matrix: Matrix) -> object:
    modifiers = [
        getattr(modifier, setting.identifier)
        for modifier in obj.modifiers
        for setting in modifier.bl_rna.properties
        if setting.type in {"INT", "FLOAT", "BOOLEAN", "ENUM"}
        and not (setting.is_readonly or getattr(setting, "is_array", 0))
    ]
    faces = checksum(obj.data) if obj.type == "MESH" else obj.dimensions[:]
    materials = [slot.material and slot.material.name for slot in obj.material_slots]
    return obj.name, [round(number, 4) for number in flat(matrix)], faces, materials, modifiers


def _evaluated(pieces: Pieces) -> list[Any]:
    """New meshes, with their modifiers and matrices applied. Blender evaluates only what is on show in some scene."""
    scene: Any = bpy.data.scenes.new("assets")
    twins = [obj.copy() for obj, _ in pieces]
    for twin in twins:
        twin.hide_viewport = False
        scene.collection.objects.link(twin)
    scene.view_layers[0].update()
    meshes = []
    for twin, (_, matrix) in zip(twins, pieces, strict=True):
        mesh: Any = bpy.data.meshes.new_from_object(twin.evaluated_get(scene.view_layers[0].depsgraph))
        mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
        meshes.append(mesh)
    bpy.data.batch_remove([scene, *twins])
    return meshes


def _joined(meshes: list[Any]) -> Any:
    """Takes them for its own."""
    whole, *others = meshes
    if not others:
        return whole
    solid: Any = bmesh.new()
    materials: list[Any] = []
    for mesh in meshes:
        own = mesh.materials[:] or [None]
        materials += [material for material in dict.fromkeys(own) if material not in materials]
        if mesh.uv_layers:
            mesh.uv_layers[0].name = "UVMap"
        count = len(solid.faces)
        solid.from_mesh(mesh)
        for face in list(solid.faces)[count:]:
            face.material_index = materials.index(own[min(face.material_index, len(own) - 1)])
    whole.materials.clear()
    for material in materials:
        whole.materials.append(material)
    solid.to_mesh(whole)
    solid.free()
    bpy.data.batch_remove(others)
    return whole
