"""What a root's plan and settings call for: its parts, and the objects that should stand for them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..catalog.settings import Settings
from ..catalog.styles import style_of, styled
from ..house.assemble import assemble, house_parts
from ..house.parts import Model, Part
from ..house.surfaces import role_of
from ..plan.model import Plan
from ..plan.reading import Json, read_plan
from .forms import forms_of
from .kit import read_kit
from .materials import Library
from .meshes import Arrays
from .modules import read_modules
from .prop_choices import prop_choices_of
from .records import is_root
from .tree import Object


@dataclass(frozen=True)
class Blueprint:
    """One object that the house should have."""

    name: str
    part: Part
    matrix: Matrix  # in the frame of the part's parent, in the scene's units
    form: str
    bounds: list[float]  # of its mesh, in the scene's units
    arrays: Arrays | None = None  # its mesh
    source: Object | None = None  # or the object of the designer's kit that it copies


@dataclass
class Design:
    """All that a house's parts depend on, and what follows from that."""

    plan: Plan
    settings: Settings
    from_kit: frozenset[str]  # the kinds of opening that the designer's kit fills
    units_per_metre: float

    @cached_property
    def parts(self) -> list[Part]:
        return house_parts(self.plan, self.settings, self.from_kit)

    @cached_property
    def blueprints(self) -> list[Blueprint]:
        """One for each part, parents first."""
        units = self.units_per_metre
        forms = forms_of(self.parts, units)
        blueprints = []
        for part in self.parts:
            form, bounds = forms[part.name]
            matrix = Matrix.Translation(Vector(part.location) * units) @ Matrix.Rotation(part.turn, 4, "Z")
            arrays = _arrays_of(part, units) if part.shape else None
            blueprints.append(Blueprint(part.name, part, matrix, form, [bound * units for bound in bounds], arrays))
        return blueprints


_prepared: list[Design] = []  # the latest, until it is built


def plan_of(root: Object) -> Json | None:
    """The plan that a house stands as."""
    text = is_root(root) and root.housediffusion_house.plan
    return json.loads(text) if text else None


def room_key(room_id: str) -> str:
    """The name of a room's entry in the settings."""
    return json.dumps(room_id)


def settings_of(root: Object) -> Settings:
    """A root's settings, as the builder takes them."""
    stored = (field.name for field in fields(Settings) if field.name not in ("prop_choices", "modules"))
    values = {name: getattr(root.housediffusion_house, name) for name in stored}
    # Blender keeps single precision, in which 2.8 is 2.79999995.
    rounded: dict[str, Any] = {name: round(v, 5) if isinstance(v, float) else v for name, v in values.items()}
    return styled(Settings(**rounded))


def units_per_metre(root: Object) -> float:
    """In the scene that holds a root."""
    scene: Any = next(iter(root.users_scene), bpy.context.scene)
    return float(f"{1 / scene.unit_settings.scale_length:.6g}")


def built_units(root: Object) -> float:
    """The units to the metre that a house stands in. The scene's may have changed since it was built."""
    return float(f"{root.housediffusion_house.built_units:.6g}") or units_per_metre(root)


def prepare(root: Object, plan: Json) -> Iterator[None]:
    """Works out a plan's meshes and materials in small steps, so that `show_plan` has only to swap them in."""
    design = _read_design(root, read_plan(plan))
    design.parts = []
    surfaces = set()
    for part in assemble(design.plan, design.settings, design.from_kit):
        design.parts.append(part)
        surfaces |= set(part.mesh.surfaces if part.shape else ())
        yield
    for surface in surfaces:
        Library()[role_of(design.settings.look, surface, style_of(design.settings))]
        yield
    if design.blueprints:
        _prepared[:] = [design]
    yield


def design_of(root: Object, plan: Plan) -> Design:
    """A plan under a root's settings."""
    design = _read_design(root, plan)
    return _prepared.pop() if design in _prepared else design


def blueprints_of(root: Object, design: Design) -> list[Blueprint]:
    """Parents first. A slot for the designer's kit takes one object for each mesh of that kit."""
    kits = {kind: read_kit(obj) for kind, obj in _kit_objects(root).items()}
    modular = read_modules(root.housediffusion_house.module_collection, design.units_per_metre)
    blueprints = []
    for blueprint in design.blueprints:
        part = blueprint.part
        if part.module:
            source, matrix = modular.piece(*part.module)
            form = blueprint.form + source.name
            blueprints.append(Blueprint(part.name, part, blueprint.matrix @ matrix, form, [], source=source))
            continue
        if not part.slot:
            blueprints.append(blueprint)
            continue
        kit = kits[str(part.properties["kit"])]
        fit = kit.fit(part.slot, design.units_per_metre)
        for number, (source, matrix) in enumerate(kit.pieces, 1):
            form = blueprint.form + source.name
            blueprints.append(Blueprint(f"{part.name}_{number}", part, fit @ matrix, form, [], source=source))
    return blueprints


def _arrays_of(part: Part, units: float) -> Arrays:
    return _shared_arrays(part.model, part.origin, units) if part.model else Arrays.of(part.mesh, part.origin, units)


@lru_cache(maxsize=1024)
def _shared_arrays(model: Model, origin: complex, units: float) -> Arrays:
    return Arrays.of(model.mesh, origin, units)


def _read_design(root: Object, plan: Plan) -> Design:
    entries = {entry.name: entry for entry in root.housediffusion_house.rooms}
    rooms = []
    for room in plan.rooms:
        if entry := entries.get(room_key(room.id)):
            ceiling = round(entry.ceiling_height, 3) or room.ceiling_height
            room = replace(room, ceiling_height=ceiling, windows=room.windows and entry.windows)
        rooms.append(room)
    units = units_per_metre(root)
    modules = read_modules(root.housediffusion_house.module_collection, units).modules
    settings = replace(settings_of(root), modules=modules, prop_choices=prop_choices_of(root, plan, units))
    return Design(replace(plan, rooms=rooms), settings, frozenset(_kit_objects(root)), units)


def _kit_objects(root: Object) -> dict[str, Object]:
    settings = root.housediffusion_house
    return {kind: obj for kind, obj in (("door", settings.door_object), ("window", settings.window_object)) if obj}
