"""The file formats: how each is written from a scene, and what it can hold."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np

from ..plan.errors import HouseError
from ..scene.meshes import column
from .engines.engine import Engine

_QUAD = 4


@dataclass(frozen=True)
class Format:
    write: Callable[[Path, Any, Engine], None]  # is given the scene
    in_engines_units: bool = False  # and not in metres
    has_collision: bool = True
    has_lists: bool = True  # in properties
    is_live: bool = False  # opens as a house that can be rebuilt

    def units_for(self, engine: Engine) -> float:
        """To the metre."""
        return engine.units_per_metre if self.in_engines_units else 1.0


def _split_many_sided_faces(mesh: Any) -> None:
    """Blender works out tangents, which normal maps need, only for triangles and quads."""
    if column(mesh.polygons, "loop_total", np.int32).max(initial=0) > _QUAD:
        surface: Any = bmesh.new()
        surface.from_mesh(mesh)
        bmesh.ops.triangulate(surface, faces=[face for face in surface.faces if len(face.verts) > _QUAD])
        surface.to_mesh(mesh)
        surface.free()


def _write_gltf(path: Path, scene: Any, _engine: Engine) -> None:
    for mesh in {obj.data for obj in scene.objects if obj.type == "MESH"}:
        _split_many_sided_faces(mesh)
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB" if path.suffix == ".glb" else "GLTF_SEPARATE",
        use_active_scene=True,
        export_extras=True,
        export_apply=True,
        export_animations=False,
        export_tangents=True,
        export_lights=True,
        export_import_convert_lighting_mode="COMPAT",
    )


def _write_fbx(path: Path, _scene: Any, engine: Engine) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        apply_scale_options="FBX_SCALE_ALL",  # the unit goes in the header, and no object is scaled
        axis_up=engine.up_axis,
        axis_forward="-Z" if engine.up_axis == "Y" else "Y",
        mesh_smooth_type="FACE",
        use_custom_props=True,
        bake_anim=False,
        path_mode="COPY",
        embed_textures=True,
    )


def _write_obj(path: Path, scene: Any, engine: Engine) -> None:
    bpy.ops.wm.obj_export(
        filepath=str(path),
        up_axis=engine.up_axis,
        forward_axis="NEGATIVE_Z" if engine.up_axis == "Y" else "Y",
        path_mode="COPY",
    )
    materials = {slot.material for obj in scene.objects for slot in obj.material_slots if slot.material}
    for node in (node for material in materials if material.node_tree for node in material.node_tree.nodes):
        if node.type == "TEX_IMAGE" and node.image and node.image.packed_file:  # the exporter only names these
            path.with_name(bpy.path.basename(node.image.filepath) or node.image.name).write_bytes(
                node.image.packed_file.data
            )


def _write_blend(path: Path, scene: Any, _engine: Engine) -> None:
    bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE", compress=True)


FORMATS = {
    ".glb": Format(_write_gltf),
    ".gltf": Format(_write_gltf),
    ".fbx": Format(_write_fbx, in_engines_units=True, has_lists=False),
    ".obj": Format(_write_obj, in_engines_units=True, has_collision=False),
    ".blend": Format(_write_blend, is_live=True),
}


def checked_suffix(suffix: str) -> str:
    """A format's suffix, with its dot and in lower case."""
    known = f".{suffix.lower().lstrip('.')}"
    if known not in FORMATS:
        raise HouseError(f"A house cannot be written as '{suffix}'. End the file's name in {', '.join(FORMATS)}.")
    return known
