"""Room types: the fifteen bases, the named types that are shipped on them, and a designer's own.

The model knows only the bases. Any other type is a base with other numbers. The files in `rooms/` define
the shipped types in the same form as a diagram's `types` defines the designer's.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from . import definitions
from .definitions import LONGEST_NAME, CatalogError, Definition, Reader, keyword, number, one_of, or_null, switch
from .finishes import FLOORS, Colour, hex_code
from .props import Wish, read_extra_props, read_props

BASES = (
    "living_room",
    "dining_room",
    "kitchen",
    "bedroom",
    "study",
    "bathroom",
    "storage",
    "utility",
    "entrance",
    "corridor",
    "stairs",
    "garage",
    "room",
    "balcony",
    "courtyard",
)
STAIRS = "stairs"  # the base of the rooms that hold a stair
MAX_OWN_TYPES = 200

_SMALLEST_AREA, _LARGEST_AREA = 1.0, 10_000.0
_NARROWEST = 1.0
_RANGE_FACTOR = 2.0  # a type with an area of its own is comfortable from half of it to twice it
_WIDTH_SHARE = 0.65  # a small type's least width, as a share of the side of a square of its area


@dataclass(frozen=True)
class RoomType:
    """Lengths are in metres and areas in square metres."""

    name: str
    base: str  # one of BASES; a base is its own
    label: str
    colour: Colour
    typical_area: float
    area: tuple[float, float | None]  # the comfortable range
    min_width: float
    max_aspect: float | None
    needs_daylight: bool = False
    needs_outside: bool = False
    open_air: bool = False
    wet: bool = False  # has plumbing
    windows: bool = True  # whether plans give it any
    window_width: float = 0.8
    area_per_window: float = 20.0  # the floor that one window lights
    window_height: float = 1.0  # as a share of the house's window height
    door_width: float = 0.9  # a door between two rooms takes the smaller of theirs
    entrance_width: float = 1.0  # of a door to the outside
    traffic: int = 0  # a door swings into the room with less of it
    floor: str = "boards"  # one of finishes.FLOORS
    props: tuple[Wish, ...] = ()  # what its rooms need
    extra_props: tuple[Wish, ...] = ()  # and what they get as their floor allows
    group: str = "own"  # the file that ships it: bases, homes or levels
    aliases: tuple[str, ...] = ()

    @property
    def hex_colour(self) -> str:
        return hex_code(self.colour)


RoomTypes = Mapping[str, RoomType]


def room_types(own: Mapping[str, Definition] | None = None) -> dict[str, RoomType]:
    """The types of one diagram or plan, by name: the shipped ones, and those that its `types` defines."""
    if own is None:
        return dict(ROOM_TYPES)
    if not isinstance(own, Mapping):
        raise CatalogError("'types' should give each type's name and its definition.")
    if len(own) > MAX_OWN_TYPES:
        raise CatalogError(f"There are {len(own)} types of your own. A diagram may have at most {MAX_OWN_TYPES}.")
    defined: dict[str, RoomType] = {}
    for name, definition in own.items():
        room_type = own_type(name, definition)
        if room_type.name in defined:
            raise CatalogError(f"The type '{room_type.name}' is defined twice. Remove one.")
        defined[room_type.name] = room_type
    return ROOM_TYPES | defined


def own_type(name: str, definition: Definition) -> RoomType:
    """A designer's type. It inherits from the shipped type of its name if that has its base, else from the base."""
    name = keyword(name)
    _check_name(name)
    settings = _read_settings(name, definition)
    namesake = ROOM_TYPES.get(name)
    base = settings.pop("base", namesake.base if namesake else None)
    if base is None:
        raise CatalogError(f"The type '{name}' needs a 'base', one of: {', '.join(BASES)}.")
    parent = namesake if namesake and namesake.base == base else _renamed(ROOM_TYPES[base], name)
    return _changed(replace(parent, group="own"), settings)


def find_type(text: str, types: RoomTypes) -> RoomType:
    """The type that somebody means by a name or an alias, in any case and spacing."""
    name = keyword(text)
    if name in types:
        return types[name]
    if name in ALIASES:
        return types[ALIASES[name]]
    near = get_close_matches(name[:LONGEST_NAME], [*types, *ALIASES], 1, cutoff=0.75)
    guess = f"Did you mean '{near[0]}'? Otherwise define" if near else "Define"
    raise CatalogError(
        f"unknown type {text[:LONGEST_NAME]!r}. {guess} it in 'types', on one of the bases: {', '.join(BASES)}."
    )


def _check_name(name: str) -> None:
    if name in BASES:
        raise CatalogError(f"'{name}' is a base type, which cannot be redefined. Give your type another name.")
    if not definitions.is_one_line(name):
        raise CatalogError(f"A type's name needs 1 to {LONGEST_NAME} printable characters, unlike {name[:80]!r}.")


def _renamed(base: RoomType, name: str) -> RoomType:
    return replace(base, name=name, label=name.replace("_", " ").capitalize(), aliases=())


def _changed(parent: RoomType, settings: dict[str, Any]) -> RoomType:
    """A type with some settings of its own, and with what follows from them."""
    implied = _sized(parent, settings["typical_area"]) if "typical_area" in settings else {}
    if settings.get("windows") is False:
        implied["needs_daylight"] = False
    if "props" in settings:
        implied["extra_props"] = ()
    if "area" in settings and "typical_area" not in settings:
        least, most = settings["area"]
        implied["typical_area"] = min(max(parent.typical_area, least), most or math.inf)
    changed = replace(parent, **implied | settings)
    if not changed.area[0] <= changed.typical_area <= (changed.area[1] or math.inf):
        raise CatalogError(f"Type '{changed.name}': its 'area' should lie within its 'area_range'.")
    return changed


def _sized(parent: RoomType, area: float) -> dict[str, Any]:
    """The comfortable range and the least width that go with another usual area."""
    if area == parent.typical_area:
        return {}
    least = max(area / _RANGE_FACTOR, _SMALLEST_AREA)
    if parent.area[1] is None:  # a passage grows in length alone
        return {"area": (least, None)}
    growth = max(area / parent.typical_area, 1)
    width = max(min(parent.min_width * math.sqrt(growth), _WIDTH_SHARE * math.sqrt(area)), _NARROWEST)
    return {"area": (least, area * _RANGE_FACTOR), "min_width": round(width, 1)}


_area = number(_SMALLEST_AREA, _LARGEST_AREA)


def _area_range(value: Any) -> tuple[float, float | None]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("the least and the greatest area")
    return _area(value[0]), or_null(_area)(value[1])


_READERS: dict[str, Reader] = {
    "base": one_of(BASES),
    "label": definitions.line,
    "colour": definitions.colour,
    "area": _area,
    "area_range": _area_range,
    "min_width": number(_NARROWEST, 100),
    "max_aspect": or_null(number(1, 100)),
    "needs_daylight": switch,
    "wet": switch,
    "windows": switch,
    "window_width": number(0.6, 10),
    "area_per_window": number(1, 1000),
    "window_height": number(0.2, 3),
    "door_width": number(0.7, 10),
    "entrance_width": number(0.7, 10),
    "traffic": number(0, 10),
    "floor": one_of(FLOORS),
    "props": read_props,
    "extra_props": read_extra_props,
}
KEYS = tuple(_READERS)  # of a definition
_FIELDS = {"area": "typical_area", "area_range": "area"}  # where a key and its field differ


def _read_settings(name: str, definition: Definition) -> dict[str, Any]:
    """A definition's values, by RoomType's fields."""
    values = definitions.read_definition(f"Type '{name}'", definition, _READERS)
    return {_FIELDS.get(key, key): value for key, value in values.items()}


def _shipped_settings(name: str, row: Definition) -> dict[str, Any]:
    """A shipped type may also have aliases, and a base says where its rooms lie."""
    reserved = {key: row[key] for key in ("needs_outside", "open_air") if key in row}
    reserved["aliases"] = tuple(row.get("aliases", ()))
    return _read_settings(name, {key: value for key, value in row.items() if key not in reserved}) | reserved


def _load(folder: Path) -> dict[str, RoomType]:
    """The bases in their fixed order, then the named types by name."""
    groups = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("[!.]*.json"))}
    rows = groups.pop("bases")
    bases = {name: RoomType(name, name, group="bases", **_shipped_settings(name, rows[name])) for name in BASES}
    named = {}
    for group, rows in groups.items():
        for name, row in rows.items():
            settings = _shipped_settings(name, row) | {"group": group}
            named[name] = _changed(_renamed(bases[settings["base"]], name), settings)
    return bases | dict(sorted(named.items()))


ROOM_TYPES = _load(Path(__file__).with_name("rooms"))
ALIASES = {alias: name for name, room_type in ROOM_TYPES.items() for alias in room_type.aliases}
