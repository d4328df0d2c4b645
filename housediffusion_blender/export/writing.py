"""Writing a house as glTF, FBX, OBJ or .blend."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..catalog.presets import PRESETS, Preset
from ..house.naming import words
from ..plan.errors import HouseError
from ..plan.reading import read_plan
from ..scene.roots import parts_of, plan_of, rebuild, units_per_metre
from ..scene.tree import Object
from .staging import staged

_SPARE_BYTES = 1 << 16


def _write_gltf(path: Path, _scene: Any, _preset: Preset) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB" if path.suffix == ".glb" else "GLTF_SEPARATE",
        use_active_scene=True,
        export_extras=True,
        export_apply=True,
        export_animations=False,
    )


def _write_fbx(path: Path, _scene: Any, preset: Preset) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        apply_scale_options="FBX_SCALE_ALL",  # the unit goes in the header, and no object is scaled
        axis_up=preset.up_axis,  # type: ignore[arg-type]
        axis_forward="-Z" if preset.up_axis == "Y" else "Y",
        mesh_smooth_type="FACE",
        use_custom_props=True,
        bake_anim=False,
        path_mode="COPY",
        embed_textures=True,
    )


def _write_obj(path: Path, scene: Any, preset: Preset) -> None:
    bpy.ops.wm.obj_export(
        filepath=str(path),
        up_axis=preset.up_axis,  # type: ignore[arg-type]
        forward_axis="NEGATIVE_Z" if preset.up_axis == "Y" else "Y",
        path_mode="COPY",
    )
    materials = {slot.material for obj in scene.objects for slot in obj.material_slots if slot.material}
    for node in (node for material in materials if material.node_tree for node in material.node_tree.nodes):
        if node.type == "TEX_IMAGE" and node.image and node.image.packed_file:  # the exporter only names these
            path.with_name(bpy.path.basename(node.image.filepath) or node.image.name).write_bytes(
                node.image.packed_file.data
            )


def _write_blend(path: Path, scene: Any, _preset: Preset) -> None:
    bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE", compress=True)


WRITERS: dict[str, Callable[[Path, Any, Preset], None]] = {
    ".glb": _write_gltf,
    ".gltf": _write_gltf,
    ".fbx": _write_fbx,
    ".obj": _write_obj,
    ".blend": _write_blend,
}


def checked_suffix(suffix: str) -> str:
    """A format's suffix, with its dot and in lower case."""
    known = f".{suffix.lower().lstrip('.')}"
    if known not in WRITERS:
        raise HouseError(f"A house cannot be written as '{suffix}'. End the file's name in {', '.join(WRITERS)}.")
    return known


def file_stem(root: Object) -> str:
    return "_".join(words(root.name)) or "house"


def export_house(context: Any, root: Object, path: Path) -> None:
    """Writes the whole house about its own origin. The file appears only once it is complete."""
    suffix, plan = checked_suffix(path.suffix), plan_of(root)
    if not plan:
        raise HouseError(f"'{root.name}' has no plan yet. Generate one first.")
    if bpy.data.filepath and path.resolve() == Path(bpy.data.filepath).resolve():
        raise HouseError(f"{path} is the file that is open. Export the house under another name.")
    rebuild(root)
    preset = PRESETS[root.housediffusion_house.preset]
    units = {".fbx": preset.units_per_metre, ".obj": preset.units_per_metre, ".blend": units_per_metre(root)}
    parts = parts_of(root, read_plan(plan))
    with drafted(path) as draft, staged(root, parts, units.get(suffix, 1.0), suffix) as scene:
        _write_scene(context, scene, draft, preset)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A scratch path. Once the block has succeeded, it takes the place of `path`, after any files written beside it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".house-", dir=path.parent) as folder:
            draft = Path(folder).absolute() / f"{path.stem}{path.suffix.lower()}"
            yield draft
            companions = [file for file in draft.parent.iterdir() if file != draft]
            for written in [draft, *companions]:
                _confirm(written)
            for companion in companions:
                companion.replace(path.with_name(companion.name))
            draft.replace(path)
    except OSError as error:
        raise HouseError(f"{path} cannot be written: {error.strerror or error}.") from error


def _confirm(path: Path) -> None:
    """Raises if the disk is full: Blender's OBJ and .blend writers then stop short without a word."""
    with path.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.write(bytes(_SPARE_BYTES))
        file.flush()
        file.truncate(size)
        os.fsync(file.fileno())


def _write_scene(context: Any, scene: Any, path: Path, preset: Preset) -> None:
    window = context.window
    shown = window and (window.scene, window.view_layer)
    try:
        if window:
            window.scene = scene
        with context.temp_override(scene=scene, view_layer=scene.view_layers[0], active_object=None, object=None):
            WRITERS[path.suffix](path, scene, preset)
    except AttributeError as error:
        raise HouseError(f"Blender's {path.suffix} exporter is switched off. Enable it in the preferences.") from error
    except RuntimeError as error:  # which holds the exporter's traceback
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise OSError(lines[-1]) from error
    finally:
        if window:
            window.scene, window.view_layer = shown
