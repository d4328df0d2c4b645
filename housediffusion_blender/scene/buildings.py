"""Putting a building on a plot, and making a house of it."""

import json
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ..catalog.styles import style_of
from ..house.assemble import assemble
from ..house.parts import Model
from ..house.surfaces import role_of
from ..plan.reading import Json, read_plan
from ..street.merging import Merged
from .copies import remove_house
from .design import Design, design_of
from .instances import SharedMeshes
from .materials import Library
from .meshes import UV_MAPS, Arrays, checksum, face_values, write_mesh
from .paint import FLAT
from .plots import PlotRecord, has_building, plot_record, rename
from .records import PREFIX
from .roots import add_root, show_plan
from .roster import parts_in
from .scatter import MODIFIER, props_collection, scatter, show_props
from .settings import configure
from .tree import Object, descendants, hang, place_in, remove, reparent


class Draft:
    """A building that is worked out in small steps, with the settings that a plot's object has now."""

    def __init__(self, obj: Object, plan: Json, name: str) -> None:
        self.plan = plan
        self._name = name
        self._design: Design = design_of(obj, read_plan(plan))
        self._mesh: Any = None
        self._materials: list[Any] = []
        self._props: list[Object] = []

    def work_out(self) -> Iterator[None]:
        """Makes its mesh. Raises HouseError if the plan cannot be built.

        It links nothing and fills no slot, since either has Blender work out the whole scene's relations again.
        """
        design, merged = self._design, Merged()
        for part in assemble(design.plan, design.settings, design.from_kit):
            merged.add(part)
            yield
        arrays = Arrays.of(merged.buffers(), 0j, design.units_per_metre)
        models = {model for model, _ in merged.props if isinstance(model, Model)}
        library = Library()
        for mesh in (arrays.buffers, *(model.mesh for model in models)):
            for role in self._roles(mesh.surfaces):
                library[role]
                yield
        shared, meshes = SharedMeshes(), {}
        for shown in dict.fromkeys(each for each, _ in merged.props):
            meshes[shown] = self._prop_mesh(shown, shared, library)
            yield
        self._mesh = self._new_mesh(arrays)
        self._materials = [library[role] for role in self._roles(arrays.buffers.surfaces)]
        if merged.props:
            turns = [place.turn for _, place in merged.props]
            self._props = scatter(self._mesh, [meshes[shown] for shown, _ in merged.props], turns)

    def put_on(self, obj: Object, record: PlotRecord) -> list[Any]:
        """It takes the place of the plot's outline, or of its earlier building. Returns the data that this frees."""
        earlier = [obj.data, props_collection(obj)]
        for material in self._materials:
            self._mesh.materials.append(material)
        obj.data = self._mesh
        show_props(obj, self._props)
        rename(obj, record, self._name)
        obj.housediffusion_house.plan = json.dumps(self.plan)
        obj.show_name = False
        record.problem = ""
        record.fingerprint = _fingerprint(obj)
        record.save(obj)
        return [data for data in earlier if data and not data.users]

    def _prop_mesh(self, shown: Model | str, shared: SharedMeshes, library: Library) -> Any:
        if isinstance(shown, str):
            return shared.asset(shown)
        materials = [library[role] for role in self._roles(shown.mesh.surfaces)]
        return shared.mesh(shown.name, _arrays_of(shown, self._design.units_per_metre), materials, FLAT)

    def _new_mesh(self, arrays: Arrays) -> Any:
        mesh: Any = bpy.data.meshes.new(self._name)
        write_mesh(mesh, arrays)
        mesh.uv_layers.remove(mesh.uv_layers[UV_MAPS[1]])  # its parts' lightmaps would overlap
        return mesh

    def _roles(self, surfaces: list[str]) -> list[str]:
        settings = self._design.settings
        return [role_of(settings.look, surface, style_of(settings)) for surface in surfaces]


def was_changed(obj: Object) -> bool:
    """Whether the designer has done work on a building that a house made from its plan would lack."""
    return any(modifier.name != MODIFIER for modifier in obj.modifiers) or was_reshaped(obj)


def was_reshaped(obj: Object) -> bool:
    """Whether the designer has edited or painted a building's mesh."""
    return has_building(obj) and _fingerprint(obj) != plot_record(obj).fingerprint


def keep_hidden(obj: Object, occasion: str) -> Object:
    """A hidden copy of a building, which is no plot."""
    kept = obj.copy()
    kept.name = f"{obj.name} (before {occasion})"
    kept.housediffusion_plot.record = ""
    kept.hide_viewport = kept.hide_render = True
    obj.users_collection[0].objects.link(kept)
    return kept


def house_from(obj: Object, collection: Any, name: str) -> Object:
    """A house with a building's plan, settings and place. Raises HouseError, and then leaves nothing behind."""
    root = add_root(collection, name)
    hang(root, None, place_in(None, obj))
    values = plot_record(obj).settings | {"furnish": bool(props_collection(obj))}
    try:
        configure(root, **values, prop_collection=obj.housediffusion_house.prop_collection)
        show_plan(root, json.loads(obj.housediffusion_house.plan))
    except Exception:
        remove_house(root)
        raise
    return root


def dress_like(root: Object, obj: Object) -> None:
    """Gives a building's house copies of what hangs from the building and, in place of its own, any changed mesh."""
    shown = [own for own in descendants(obj) if own.visible_get()]
    if was_changed(obj):
        shown.append(obj)
        remove(part for part in parts_in(root).values() if part.type == "MESH" and part.get("marker") != "prop")
    for original in shown:
        copy = original.copy()
        root.users_collection[0].objects.link(copy)
        hang(copy, root, place_in(obj, original))
        if original == obj:
            show_props(copy, [])


def open_building(obj: Object) -> Object:
    """A house takes a building's place."""
    name, parent = obj.name, obj.parent
    obj.name = f"{name} (closed)"
    try:
        root = house_from(obj, obj.users_collection[0], name)
    except Exception:
        obj.name = name
        raise
    root.housediffusion_plot.ground = obj.housediffusion_plot.ground  # which exports take along
    if parent:
        reparent(root, parent)
    for child in obj.children:
        reparent(child, root)
    models = props_collection(obj)
    remove([obj])
    if models and not models.users:
        bpy.data.collections.remove(models)
    return root


@lru_cache(maxsize=1024)
def _arrays_of(model: Model, units: float) -> Arrays:
    return Arrays.of(model.mesh, 0j, units)


def _fingerprint(obj: Object) -> int:
    mesh = obj.data
    roles = [slot.material and slot.material.get(f"{PREFIX}_role") for slot in obj.material_slots]
    layers = sorted(name for name in mesh.attributes.keys() if not name.startswith("."))  # noqa: SIM118
    faces = face_values(mesh, "material_index", np.int32).tobytes() + face_values(mesh, "sharp_face", bool).tobytes()
    return zlib.crc32(repr((roles, layers)).encode() + faces, checksum(mesh))
