"""Putting a building on a plot, and making a house of it."""

import json
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import bpy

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
from .meshes import UV_MAPS, Arrays, checksum, write_mesh
from .paint import FLAT
from .plots import PlotRecord, plot_record, rename
from .roots import add_root, show_plan
from .scatter import MODIFIER, props_collection, scatter
from .settings import configure
from .tree import Object, hang, place_in, remove, reparent


class Draft:
    """A building that is worked out in small steps, with the settings that a plot's object has now."""

    def __init__(self, obj: Object, plan: Json) -> None:
        self.plan = plan
        self._design: Design = design_of(obj, read_plan(plan))
        self._merged = Merged()

    def work_out(self) -> Iterator[None]:
        """Raises HouseError if the plan cannot be built."""
        design = self._design
        for part in assemble(design.plan, design.settings, design.from_kit):
            self._merged.add(part)
            yield
        self._arrays = Arrays.of(self._merged.buffers(), 0j, design.units_per_metre)
        models = {model for model, _ in self._merged.props if isinstance(model, Model)}
        library = Library()
        for mesh in (self._arrays.buffers, *(model.mesh for model in models)):
            for role in self._roles(mesh.surfaces):
                library[role]
                yield

    def put_on(self, obj: Object, record: PlotRecord, label: str) -> None:
        """It takes the place of the plot's outline, or of its earlier building."""
        rename(obj, record, f"{label} {record.number}")
        library = Library()
        earlier, obj.data = obj.data, self._new_mesh(obj.name, library)
        if not earlier.users:
            bpy.data.meshes.remove(earlier)
        shared = SharedMeshes()
        props = self._merged.props
        meshes = {shown: self._prop_mesh(shown, shared, library) for shown in dict.fromkeys(each for each, _ in props)}
        scatter(obj, [meshes[shown] for shown, _ in props], [place.turn for _, place in props])
        obj.housediffusion_house.plan = json.dumps(self.plan)
        obj.show_name = False
        record.problem = ""
        record.fingerprint = _fingerprint(obj)
        record.save(obj)

    def _prop_mesh(self, shown: Model | str, shared: SharedMeshes, library: Library) -> Any:
        if isinstance(shown, str):
            return shared.asset(shown)
        materials = [library[role] for role in self._roles(shown.mesh.surfaces)]
        return shared.mesh(shown.name, _arrays_of(shown, self._design.units_per_metre), materials, FLAT)

    def _new_mesh(self, name: str, library: Library) -> Any:
        mesh: Any = bpy.data.meshes.new(name)
        for role in self._roles(self._arrays.buffers.surfaces):
            mesh.materials.append(library[role])
        write_mesh(mesh, self._arrays)
        mesh.uv_layers.remove(mesh.uv_layers[UV_MAPS[1]])  # its parts' lightmaps would overlap
        return mesh

    def _roles(self, surfaces: list[str]) -> list[str]:
        settings = self._design.settings
        return [role_of(settings.look, surface, style_of(settings)) for surface in surfaces]


def was_changed(obj: Object) -> bool:
    """Whether the designer has done work on a building that a house made from its plan would lack."""
    has_modifiers = any(modifier.name != MODIFIER for modifier in obj.modifiers)
    return has_modifiers or _fingerprint(obj) != plot_record(obj).fingerprint


def house_from(obj: Object, collection: Any, name: str) -> Object:
    """A house with a building's plan, settings and place. Raises HouseError, and then leaves nothing behind."""
    root = add_root(collection, name)
    hang(root, None, place_in(None, obj))
    try:
        configure(root, **plot_record(obj).settings, prop_collection=obj.housediffusion_house.prop_collection)
        show_plan(root, json.loads(obj.housediffusion_house.plan))
    except Exception:
        remove_house(root)
        raise
    return root


def open_building(obj: Object) -> Object:
    """A house takes a building's place. A building that the designer has changed is kept, hidden."""
    name, parent = obj.name, obj.parent
    obj.name = f"{name} (before opening)"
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
    if was_changed(obj):
        obj.housediffusion_plot.record = ""
        obj.hide_viewport = obj.hide_render = True
    else:
        models = props_collection(obj)
        remove([obj])
        if models and not models.users:
            bpy.data.collections.remove(models)
    return root


@lru_cache(maxsize=1024)
def _arrays_of(model: Model, units: float) -> Arrays:
    return Arrays.of(model.mesh, 0j, units)


def _fingerprint(obj: Object) -> int:
    roles = [material and material.get("housediffusion_role") for material in obj.data.materials]
    return zlib.crc32(repr(roles).encode(), checksum(obj.data))
