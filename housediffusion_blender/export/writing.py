"""Exporting a house: staging it, and writing the file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..house.naming import words
from ..plan.errors import HouseError
from ..scene.design import built_units, plan_of
from ..scene.roots import linked_house_in
from ..scene.tree import Object
from .collision import Colliders
from .engines import engine_of
from .engines.engine import Engine
from .formats import FORMATS, Format, checked_suffix
from .frames import stretch_of
from .live_copy import stage_live_copy
from .options import USUAL, ExportOptions
from .stage import ExportScene, new_stage
from .staging import stage_house
from .viewport import objects_of, read_meshes

_SPARE_BYTES = 1 << 16


def file_stem(root: Object) -> str:
    """A house's name, as the start of a file's."""
    return "_".join(words(root.name)) or "house"


def export_house(context: Any, root: Object, path: Path, options: ExportOptions = USUAL) -> list[str]:
    """Writes a house about its own origin. Returns the names of the objects that were left out for being hidden."""
    file_format, engine = FORMATS[checked_suffix(path.suffix)], engine_of(root)
    if bpy.data.filepath and path.resolve() == Path(bpy.data.filepath).resolve():
        raise HouseError(f"{path} is the file that is open. Export the house under another name.")
    if file_format.is_live and (options.merge or options.distance_version or not options.interiors):
        raise HouseError("A .blend holds a house that can still be changed, so it is not merged. Choose glTF or FBX.")
    with staged(context, root, engine, file_format, options) as stage, drafted(path) as draft:
        write_stage(context, stage, draft, engine)
    return stage.left_out


@contextmanager
def staged(
    context: Any, root: Object, engine: Engine, file_format: Format, options: ExportOptions
) -> Iterator[ExportScene]:
    """A stage that holds a house about its own origin, until the block ends."""
    if not plan_of(root):
        raise HouseError(f"'{root.name}' has no plan yet. Generate one first.")
    objects = objects_of(root, context.view_layer)
    if not any(shown.is_drawn and shown.obj.type not in {"EMPTY", "LIGHT"} for shown in objects):
        raise HouseError(f"Nothing of '{root.name}' is on show. Unhide or restore its parts, then export it.")
    active = context.view_layer.objects.active
    stretch = stretch_of(root, instancer=active if linked_house_in(active) == root else None)
    with new_stage(built_units(root) if file_format.is_live else file_format.units_for(engine)) as stage:
        stage.left_out = [shown.obj.name for shown in objects if shown.is_hidden and not shown.is_cutter]
        read_meshes(objects, root, context.scene.frame_current)
        if file_format.is_live:
            stage_live_copy(stage, root, objects, stretch, Colliders(stage, root, engine))
        else:
            stage_house(stage, root, objects, stretch, engine, file_format, options)
        yield stage


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A scratch path. Once the block has succeeded, it takes the place of `path`, after any files written beside it."""
    with scratch_beside(path) as folder:
        draft = folder / f"{path.stem}{path.suffix.lower()}"
        yield draft
        companions = [file for file in folder.iterdir() if file != draft]
        for written in [draft, *companions]:
            _confirm(written)
        for companion in companions:
            companion.replace(path.with_name(companion.name))
        draft.replace(path)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A new folder, for the length of the block. An OSError in it becomes a HouseError that names the path.

    Not by `tempfile`, which on Windows tries a folder that it may not write in two billion times.
    """
    folder = path.parent.absolute() / f".house-{secrets.token_hex(4)}"
    try:
        folder.mkdir(parents=True)
        yield folder
    except OSError as error:
        raise HouseError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _confirm(path: Path) -> None:
    """Raises if the disk is full: Blender's OBJ and .blend writers then stop short without a word."""
    with path.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.write(bytes(_SPARE_BYTES))
        file.flush()
        file.truncate(size)
        os.fsync(file.fileno())


def write_stage(context: Any, stage: ExportScene, path: Path, engine: Engine) -> None:
    """In the format that the path ends in."""
    stage.finish()
    scene, window = stage.scene, context.window
    shown = window and (window.scene, window.view_layer)
    try:
        if window:
            window.scene = scene
        with context.temp_override(scene=scene, view_layer=scene.view_layers[0], active_object=None, object=None):
            FORMATS[path.suffix].write(path, scene, engine)
    except AttributeError as error:
        raise HouseError(f"Blender's {path.suffix} exporter is switched off. Enable it in the preferences.") from error
    except RuntimeError as error:  # which holds the exporter's traceback
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise OSError(lines[-1]) from error
    finally:
        if window:
            window.scene, window.view_layer = shown
