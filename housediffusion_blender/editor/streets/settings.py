"""What a scene stores about the streets that are made in it. Lengths are metres whatever the scene's unit scale."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from ...catalog.definitions import CatalogError, keyword
from ...catalog.files import definition_in
from ...catalog.kinds import KINDS, Kinds
from ...catalog.kinds.reading import BuildingKind, kind_from, read_kind
from ...catalog.presets import PRESETS
from ...catalog.settings import FINISHED, LOOKS
from ...catalog.settlements import SETTLEMENTS, SURFACES, USUAL_SETTLEMENT
from ...catalog.styles import STYLES, choose_style
from ...client.steps import Failure
from ...scene.plots import HouseDiffusionPlot, is_plot
from ...street.brief import LEFT, RIGHT, Brief
from ..properties import MAX_SEED, STILL

CUSTOM, UNPAVED = "custom", "none"
SIDES = {"both": (LEFT, RIGHT), "left": (LEFT,), "right": (RIGHT,)}
_LAYOUT = ("terraced", "surface", "road_width", "setback", "gap")


class HOUSEDIFFUSION_PG_weight(PropertyGroup):
    """Its `name` is a kind's or a style's."""

    label: StringProperty()
    weight: FloatProperty(
        name="Weight", description="How common it is beside the others", min=0, soft_max=10, precision=1, options=STILL
    )
    definition: StringProperty(description="The designer's own, in JSON; empty for one that is shipped")


def _take_settlement(self: Any, _context: Any) -> None:
    """Custom starts from the settlement that was chosen before it."""
    if self.settlement != CUSTOM:
        for name in _LAYOUT:
            setattr(self, name, getattr(SETTLEMENTS[self.settlement], name))
    elif self.kinds:
        _list_shipped(self)
        return
    _list_shipped(self)
    settlement = SETTLEMENTS.get(self.settlement, USUAL_SETTLEMENT)
    for entries, weights in ((self.kinds, settlement.kinds), (self.styles, settlement.styles)):
        for entry in entries:
            if not entry.definition:
                entry.weight = weights.get(entry.name, 0)


def _list_shipped(street: Any) -> None:
    for entries, shipped in ((street.kinds, KINDS), (street.styles, STYLES)):
        for name in [name for name in shipped if name not in entries]:
            entry = entries.add()
            entry.name, entry.label = name, shipped[name].label


def _length(key: str, name: str, description: str, least: float = 0.0) -> Any:
    default = getattr(USUAL_SETTLEMENT, key)
    return FloatProperty(
        name=f"{name} (m)", description=description, default=default, min=least, max=100, soft_max=20, options=STILL
    )


class HOUSEDIFFUSION_PG_street(PropertyGroup):
    settlement: EnumProperty(
        name="Mix",
        description="Sets the kinds, the styles and the distances",
        items=[
            *((name, each.label, "", number) for number, (name, each) in enumerate(SETTLEMENTS.items())),
            (CUSTOM, "Custom", "Set each kind's and each style's weight", 100),
        ],
        options=STILL,
        update=_take_settlement,
    )
    kinds: CollectionProperty(type=HOUSEDIFFUSION_PG_weight)
    styles: CollectionProperty(type=HOUSEDIFFUSION_PG_weight)
    seed: IntProperty(name="Seed", description="Each gives another street", min=0, max=MAX_SEED, options=STILL)
    terraced: BoolProperty(
        name="Terraced", description="Buildings stand wall to wall, with no windows in those walls", options=STILL
    )
    road_width: _length("road_width", "Road", "The width that is kept free along the curve", 1.0)
    setback: _length("setback", "Setback", "From the edge of the road or the lot to a building's front")
    gap: _length("gap", "Gap", "Between two buildings, or two terraces", 1.0)
    sides: EnumProperty(
        name="Sides",
        description="The sides of the curve that get buildings",
        items=[(name, name.title(), "") for name in SIDES],
        options=STILL,
    )
    faces: EnumProperty(
        name="Faces Are",
        items=[
            ("footprints", "Footprints", "A building fills each face"),
            ("lots", "Lots", "A building stands on each face, with the setback and the gap"),
        ],
        options=STILL,
    )
    ground: PointerProperty(
        name="Ground",
        description="The mesh that the buildings stand on. Without one, any large mesh under the street is taken",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "MESH" and not is_plot(obj),
    )
    surface: EnumProperty(
        name="Surface",
        description="Of the road that is laid along the curve",
        items=[(name, name.title(), "") for name in (UNPAVED, *SURFACES)],
        default=USUAL_SETTLEMENT.surface,
        options=STILL,
    )
    furnish: BoolProperty(name="Furnish", description="Furnish the buildings", default=True, options=STILL)
    prop_collection: PointerProperty(
        name="Your Props",
        description="Its objects stand in for the props that they are named after",
        type=bpy.types.Collection,
    )
    look: EnumProperty(
        name="Look", items=[(name, name.title(), text) for name, text in LOOKS.items()], default=FINISHED, options=STILL
    )
    preset: EnumProperty(
        name="Preset",
        description="The buildings' engine, player and scale",
        items=[(name, preset.label, "", preset.number) for name, preset in PRESETS.items()],
        options=STILL,
    )


CLASSES = (HouseDiffusionPlot, HOUSEDIFFUSION_PG_weight, HOUSEDIFFUSION_PG_street)


def street_settings(scene: Any) -> Any:
    return scene.housediffusion_street


def kinds_in(scene: Any) -> Kinds:
    """The shipped kinds, and those that the designer has added to a scene."""
    own = [entry for entry in street_settings(scene).kinds if entry.definition]
    return {**KINDS, **{entry.name: _own_kind(entry.name, entry.definition) for entry in own}}


def styles_in(scene: Any) -> dict[str, dict[str, str]]:
    """By its name, the settings that give a house each shipped style and each that the designer has added."""
    own = {entry.name: json.loads(entry.definition) for entry in street_settings(scene).styles if entry.definition}
    return {name: {"style": name} for name in STYLES} | own


def brief_of(scene: Any) -> Brief:
    """In the plan's metres. Raises Failure if the mix is empty."""
    street, catalog = street_settings(scene), kinds_in(scene)
    if settlement := SETTLEMENTS.get(street.settlement):
        kinds, styles = settlement.kinds, settlement.styles
    else:
        kinds = {entry.name: entry.weight for entry in street.kinds if entry.weight and entry.name in catalog}
        styles = {entry.name: entry.weight for entry in street.styles if entry.weight}
    if not kinds:
        raise Failure("The mix has no kind of building. Give one a weight.")
    scale = PRESETS[street.preset].settings.scale
    distances = street.road_width / scale, street.setback / scale, street.gap / scale
    return Brief(kinds, styles, catalog, street.seed, street.terraced, *distances, SIDES[street.sides])


def add_kind(scene: Any, path: Path) -> str:
    """Keep the kind in a file in a scene, in the place of any of its name. Returns its label. Raises Failure."""
    try:
        kind = read_kind(path)
    except CatalogError as error:
        raise Failure(str(error)) from error
    _keep(street_settings(scene), "kinds", kind.name, kind.label, definition_in(path))
    return kind.label


def add_style(scene: Any, path: Path) -> str:
    """The same for a style."""
    try:
        values = choose_style(str(path))
    except CatalogError as error:
        raise Failure(str(error)) from error
    _keep(street_settings(scene), "styles", keyword(path.stem), path.stem, values)
    return path.stem


def _keep(street: Any, among: str, name: str, label: str, definition: Any) -> None:
    street.settlement = CUSTOM
    entries = getattr(street, among)
    entry = entries.get(name) or entries.add()
    entry.name, entry.label, entry.definition = name, label, json.dumps(definition)
    entry.weight = entry.weight or 1


@lru_cache(maxsize=64)
def _own_kind(name: str, definition: str) -> BuildingKind:
    return kind_from(name, json.loads(definition))


def register() -> None:
    types: Any = bpy.types
    types.Scene.housediffusion_street = PointerProperty(type=HOUSEDIFFUSION_PG_street)  # type: ignore[func-returns-value]
    types.Object.housediffusion_plot = PointerProperty(type=HouseDiffusionPlot)  # type: ignore[func-returns-value]


def unregister() -> None:
    types: Any = bpy.types
    del types.Scene.housediffusion_street, types.Object.housediffusion_plot
