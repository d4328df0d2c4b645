"""The settings of a house. Changing one rebuilds it. Lengths are metres whatever the scene's unit scale."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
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

from ..catalog.player import FOLLOWERS, Player, suited_sizes, usual_player
from ..catalog.presets import PRESETS
from ..catalog.settings import FINISHED, LIMITS, LOOKS, OWN, PLAIN, ROOFS, Settings
from ..catalog.styles import SIZES, STYLES, style_of
from ..plan.errors import HouseError
from ..plan.limits import STOREYS
from .modules import read_modules
from .records import is_root, root_above
from .roots import rebuild, settings_of, units_per_metre
from .roster import parts_in
from .storage import HouseDiffusionListedObject, HouseDiffusionSetAsideEdit
from .tree import Object
from .visibility import update_visibility
from .watch import settle, why_read_only

_STYLE_SETTINGS = ("style", "style_seed", "own_style", "foundation", "modules")  # which a preset leaves alone
_PROP_SETTINGS = ("furnish", "prop_density", "prop_seed", "prop_choices")
_paused: list[Object] = []


@contextmanager
def _without_rebuilds(root: Object) -> Iterator[None]:
    _paused.append(root)
    try:
        yield
    finally:
        _paused.pop()


def configure(root: Object, **values: Any) -> None:
    """Changes several settings, in order, with one rebuild. Raises HouseError for a value out of range."""
    if reason := why_read_only(root):
        raise HouseError(f"{reason}.")
    for name, value in values.items():
        _check(name, value)
    with _without_rebuilds(root):
        for name in sorted(values, key=FOLLOWERS.__contains__):  # last, so that no other setting undoes them
            setattr(root.housediffusion_house, name, values[name])
    _changed(root.housediffusion_house, None)


def _check(name: str, value: Any) -> None:
    label = name.replace("_", " ")
    choices = {"preset": list(PRESETS), "look": list(LOOKS), "roof": list(ROOFS), "style": [*STYLES, OWN]}.get(name)
    if choices and value not in choices:
        raise HouseError(f"There is no {label} '{value}'. Choose one of {', '.join(choices)}.")
    if name in LIMITS and not LIMITS[name][0] <= round(value, 5) <= LIMITS[name][1]:
        raise HouseError(f"The {label} must be between {LIMITS[name][0]:g} and {LIMITS[name][1]:g}, not {value:g}.")


def _changed(self: Any, _context: Any) -> None:
    root = self.id_data
    if root not in _paused and not why_read_only(root):
        try:
            rebuild(root)
        except HouseError as error:  # an update has nobody to raise to; the panel shows it
            root.housediffusion_house.problem = str(error)


def _preset_changed(self: Any, _context: Any) -> None:
    values = asdict(PRESETS[self.preset].settings)
    for name in ("grid", "player_width", "player_height", *_PROP_SETTINGS, *_STYLE_SETTINGS):
        del values[name]
    if not why_read_only(self.id_data):
        configure(self.id_data, engine="", own_player_width=0.0, own_player_height=0.0, **values, suited="")


def _suit_sizes(self: Any, context: Any) -> None:
    """Makes doors, stairs and storeys follow the player and the scale, but for those that were set by hand."""
    preset = PRESETS[self.preset].settings
    before = json.loads(self.suited) if self.suited else asdict(preset)
    player = Player(round(self.player_width, 5), round(self.player_height, 5))
    sizes = suited_sizes(preset, player, round(self.scale, 5))
    with _without_rebuilds(self.id_data):
        for name in FOLLOWERS:
            if round(getattr(self, name), 5) == before[name] != sizes[name]:
                setattr(self, name, sizes[name])
        self.suited = json.dumps(sizes)
    _changed(self, context)


def _style_changed(self: Any, context: Any) -> None:
    """A style comes with its own sizes, and only the finished look shows it."""
    with _without_rebuilds(self.id_data):
        self.style_sizes = True
        if self.style != PLAIN:
            self.look = FINISHED
    _changed(self, context)


def _modules_changed(self: Any, _context: Any) -> None:
    """The grid, the storeys and the walls take the kit's sizes."""
    root = self.id_data
    try:
        configure(root, **read_modules(self.module_collection, units_per_metre(root)).sizes())
    except HouseError as error:
        _changed(self, None)
        self.problem = str(error)


def _takes_over(key: str) -> Any:
    """The update of a size that a style also has. Once the designer sets one, the others stay as the style had them."""

    def update(self: Any, context: Any) -> None:
        style = style_of(settings_of(self.id_data))
        if self.style_sizes and style.name != PLAIN:
            with _without_rebuilds(self.id_data):
                self.style_sizes = False
                for other in (other for other in SIZES if other != key):
                    setattr(self, other, getattr(style, other))
        _changed(self, context)

    return update


def _view_changed(self: Any, _context: Any) -> None:
    root = self.id_data
    if not why_read_only(root):
        settle(root)
        update_visibility(root)


def _can_be_kit(_self: Any, obj: Object) -> bool:
    house = root_above(obj)
    is_part = house and obj in parts_in(house).values()
    return obj.type in {"MESH", "EMPTY"} and not is_part and not is_root(obj)


def _number(key: str, name: str, description: str, soft_max: float, step: int = 5, **options: Any) -> Any:
    low, high = LIMITS[key]
    return FloatProperty(
        name=name,
        description=description,
        default=getattr(Settings(), key),
        min=low,
        max=high,
        soft_max=soft_max,
        step=step,
        options=set(),
        **{"update": _update_of(key)} | options,
    )


def _player_size(measure: str, description: str) -> Any:
    """It shows the preset's usual player until it is set."""
    stored = f"own_player_{measure}"

    def size(self: Any) -> float:
        return getattr(self, stored) or getattr(usual_player(PRESETS[self.preset].settings, self.scale), measure)

    def set_size(self: Any, value: float) -> None:
        setattr(self, stored, value)

    name = f"Player {measure.title()}"
    return _number(f"player_{measure}", name, description, 3.0, get=size, set=set_size, update=_suit_sizes)


def _choice(key: str, choices: dict[str, str]) -> Any:
    items = [(name, name.title(), description) for name, description in choices.items()]
    default = getattr(Settings(), key)
    return EnumProperty(name=key.title(), items=items, default=default, options=set(), update=_update_of(key))


def _update_of(key: str) -> Any:
    return _takes_over(key) if key in SIZES else _changed


def _style() -> Any:
    """A .blend file stores an item's number, which comes from its name so that a new style changes no other's."""
    labels = {name: design.label for name, design in STYLES.items()} | {OWN: "From File"}
    items = [(name, label, "", zlib.crc32(name.encode()) >> 8) for name, label in labels.items()]
    description = "What the finished look is made of"
    return EnumProperty(
        name="Style", description=description, items=items, default=PLAIN, options=set(), update=_style_changed
    )


def _prop_seed(description: str) -> Any:
    most = int(LIMITS["prop_seed"][1])
    return IntProperty(name="Seed", description=description, min=0, max=most, options=set(), update=_changed)


def _kit(kind: str) -> Any:
    description = f"Your own {kind}, stretched to fill each opening. Model it with X along the wall and Z up"
    return PointerProperty(
        name=kind.title(), description=description, type=bpy.types.Object, poll=_can_be_kit, update=_changed
    )


class HouseDiffusionRoomSettings(bpy.types.PropertyGroup):
    ceiling_height: FloatProperty(
        name="Ceiling",
        description="This room's own ceiling height; 0 follows the plan and the storey",
        min=0.0,
        max=LIMITS["storey_height"][1],
        soft_max=8.0,
        options=set(),
        update=_changed,
    )
    windows: BoolProperty(
        name="Windows", description="Cut this room's windows", default=True, options=set(), update=_changed
    )
    prop_density: _number("prop_density", "Density (x)", "Multiplies the house's density in this room", 2.0)
    prop_seed: _prop_seed("Each gives this room another arrangement")
    locks: StringProperty(description="Its locked props, as JSON", options={"HIDDEN"})


class HouseDiffusionHouseSettings(bpy.types.PropertyGroup):
    plan: StringProperty(options={"HIDDEN"})
    problem: StringProperty(options={"HIDDEN"})
    rooms: CollectionProperty(type=HouseDiffusionRoomSettings)
    parts: CollectionProperty(type=HouseDiffusionListedObject)
    set_aside: CollectionProperty(type=HouseDiffusionSetAsideEdit)
    parts_index: IntProperty(name="Deleted part", default=-1, options={"HIDDEN"})
    set_aside_index: IntProperty(name="Edit that is set aside", default=-1, options={"HIDDEN"})
    built_scale: FloatProperty(description="The scale at the last rebuild", options={"HIDDEN"})
    built_units: FloatProperty(description="The scene's units to the metre at the last rebuild", options={"HIDDEN"})
    engine: StringProperty(description="The engine that exports are for, if not the preset's", options={"HIDDEN"})
    own_player_width: FloatProperty(description="0 for the preset's", options={"HIDDEN"})
    own_player_height: FloatProperty(description="0 for the preset's", options={"HIDDEN"})
    suited: StringProperty(description="The sizes that last suited the player and the scale", options={"HIDDEN"})

    preset: EnumProperty(
        name="Preset",
        description="Resets the engine, the player, the scale, the look and the sizes",
        items=[(name, preset.label, "", preset.number) for name, preset in PRESETS.items()],
        options=set(),
        update=_preset_changed,
    )
    cutaway: BoolProperty(
        name="Cutaway",
        description="Hide the roof and ceilings of the top storey on show. Exports always have them",
        default=True,
        options=set(),
        update=_view_changed,
    )
    top_storey: IntProperty(
        name="Top Storey",
        description="Show the storeys up to this one. Exports always have them all",
        default=STOREYS[-1],
        min=STOREYS[0],
        max=STOREYS[-1],
        options=set(),
        update=_view_changed,
    )
    look: _choice("look", LOOKS)
    roof: _choice("roof", ROOFS)
    scale: _number("scale", "Scale", "Multiplies the plan's width and depth. Storeys follow", 4.0, update=_suit_sizes)
    player_width: _player_size("width", "Doors, stairs and the navigation mesh are made for it")
    player_height: _player_size("height", "Doors and storeys are made for it")
    storey_height: _number("storey_height", "Storey", "From one floor to the next", 6.0)
    inner_wall: _number("inner_wall", "Inner Walls", "Thickness of the walls between rooms", 0.5, step=1)
    outer_wall: _number("outer_wall", "Outer Walls", "Thickness of the walls that face the open air", 0.6, step=1)
    door_width: _number("door_width", "Door Width", "Narrower doors grow to this, by up to 0.3 m each way", 2.5)
    slant_allowance: _number("slant_allowance", "In Slanted Walls", "Wider doors and stairs, for navigation", 0.6)
    door_height: _number("door_height", "Door Height", "Also where the windows end", 4.0)
    window_scale: _number("window_scale", "Window Width (x)", "Multiplies the widths of the plan's windows", 2.0)
    window_height: _number("window_height", "Window Height", "A bedroom's; other rooms are in proportion", 3.0)
    roof_pitch: _number("roof_pitch", "Pitch (°)", "The slope of the roof", 60.0, step=100)
    eaves: _number("eaves", "Eaves", "How far the roof reaches beyond the walls, where there is room", 1.0)
    leaf_angle: _number("leaf_angle", "Doors Open (°)", "How far the leaves stand open", 180.0, step=100)
    step_rise: _number("step_rise", "Step Rise", "The highest that a step may be", 0.2, step=1)
    step_run: _number("step_run", "Step Run", "The depth of a step, where the room is long enough", 0.5, step=1)
    stair_width: _number("stair_width", "Stair Width", "A flight that nearly fills its room grows to fill it", 3.0)
    grid: _number("grid", "Grid", "Snap the walls to a grid of 0.25 to 4 m, after scaling; 0 is off", 2.0, step=25)
    style: _style()
    own_style: StringProperty(description="The style that was loaded from a file", options={"HIDDEN"}, update=_changed)
    style_seed: IntProperty(
        name="Seed",
        description="Each gives other colours and details",
        min=0,
        max=int(LIMITS["style_seed"][1]),
        options=set(),
        update=_changed,
    )
    style_sizes: BoolProperty(
        name="Style's Roof and Sizes",
        description="The style decides the roof, the outer walls and the windows' size. Setting one turns this off",
        default=True,
        options=set(),
        update=_changed,
    )
    foundation: _number("foundation", "Foundation", "How much further down the plinth and steps go, on a slope", 3.0)
    furnish: BoolProperty(name="Furnish", description="Furnish and light the rooms", options=set(), update=_changed)
    prop_density: _number("prop_density", "Density", "How full the rooms are. At 0 they have what they need", 2.0)
    prop_seed: _prop_seed("Each gives another arrangement")
    prop_collection: PointerProperty(
        name="Assets",
        description="Your own props, each named after its type. Model them at true size, with the front towards -Y",
        type=bpy.types.Collection,
        update=_changed,
    )
    module_collection: PointerProperty(
        name="Modules",
        description="Your wall, window wall, door wall, corner, floor, stair and roof edge, each named for what it is",
        type=bpy.types.Collection,
        update=_modules_changed,
    )
    door_object: _kit("door")
    window_object: _kit("window")
