"""What a kind's file holds, and the checks on it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..definitions import CatalogError, Definition, Reader, keyword, line, number, one_of, read_definition, switch
from ..files import definition_in
from ..room_types import STAIRS, RoomTypes, find_type, room_types

OUTSIDE = "outside"
MOST_STOREYS = 30
MOST_RULES = 100  # in one list
DEEPEST = 4  # lists of rules inside one another
ONE_STOREY, SEVERAL_STOREYS = "one_storey", "several_storeys"


class BySize(NamedTuple):
    """A number that grows, or shrinks, from a small building to a large one."""

    small: float
    large: float

    def at(self, size: float) -> float:
        return self.small + (self.large - self.small) * size


ONE, NEVER = BySize(1, 1), BySize(0, 0)
Odds = Mapping[str, float]  # by name


@dataclass(frozen=True)
class Rule:
    """Adds rooms, each with a door to an earlier one."""

    type: tuple[str, ...]  # each room takes one of these
    name: str  # by which later rules refer to its rooms
    off: tuple[str, ...] = ()  # each room opens off one of these; without any, off the room whose rule holds this one
    else_off: tuple[str, ...] = ()  # where there is none of those
    unless: tuple[str, ...] = ()
    when: str | None = None  # ONE_STOREY or SEVERAL_STOREYS
    odds: BySize = ONE
    count: BySize = ONE
    open: float = 0.0  # the odds of a wide opening instead of a door
    locked: float = 0.0
    secret: float = 0.0
    tall: BySize = NEVER  # the odds that it rises through the storey above
    windows: bool = True
    label: str | None = None
    through: Odds = field(default_factory=dict)  # types of room that may lie between it and the earlier one
    also: Odds = field(default_factory=dict)  # further doors
    overlooks: tuple[str, ...] = ()
    rooms: tuple["Rule", ...] = ()  # for each of its rooms


@dataclass(frozen=True)
class BuildingKind:
    name: str
    label: str
    ground: tuple[Rule, ...]
    upper: tuple[Rule, ...] = ()
    basement: tuple[Rule, ...] = ()
    basement_odds: float = 1.0
    storeys: Mapping[int, float] = field(default_factory=lambda: {1: 1.0})  # how common each number of them is
    repeat: bool = False  # whether its upper storeys are all alike
    upper_share: float = 1.0  # of the ground storey's area that each upper one aims for
    styles: Odds = field(default_factory=dict)  # how well each suits it
    pitched_roof: bool = False  # whether a flat one would not suit it
    massing: str | None = None
    types: Mapping[str, Definition] = field(default_factory=dict)  # as a diagram's
    areas: Mapping[str, BySize] = field(default_factory=dict)  # of named types, instead of their usual ones


def read_kind(path: Path) -> BuildingKind:
    """The kind that a file defines. It takes the file's name."""
    try:
        return kind_from(keyword(path.stem), definition_in(path))
    except CatalogError as error:
        raise CatalogError(f"{path}: {error}") from error


def kind_from(name: str, definition: Definition) -> BuildingKind:
    """A kind from what its file holds."""
    values = read_definition("The kind", definition, _KIND_READERS)
    types = room_types(values.get("types"))
    values["areas"] = {_sizeable(key, types): area for key, area in values.get("areas", {}).items()}
    for storey in ("ground", "upper", "basement"):
        values[storey] = _rules(f"'{storey}'", values.get(storey, ()), types)
    values.setdefault("label", name.replace("_", " ").capitalize())
    kind = BuildingKind(name, **values)
    _check_rules(kind, types)
    return kind


def _rules(subject: str, definitions: Any, types: RoomTypes, depth: int = 1) -> tuple[Rule, ...]:
    if definitions and depth > DEEPEST:
        raise CatalogError(f"{subject}: 'rooms' may lie at most {DEEPEST - 1} deep inside one another.")
    rules = []
    for place, definition in enumerate(definitions, 1):
        where = f"{subject}, rule {place}"
        values = read_definition(where, definition, _RULE_READERS)
        if "type" not in values:
            raise CatalogError(f"{where} needs a 'type'.")
        if depth == 1 and "off" not in values:
            raise CatalogError(f"{where} needs 'off': '{OUTSIDE}', or the name of an earlier room.")
        values.setdefault("name", values["type"][0])
        try:
            values["type"] = tuple(find_type(name, types).name for name in values["type"])
            values["through"] = {find_type(name, types).name: odds for name, odds in values.get("through", {}).items()}
        except CatalogError as error:
            raise CatalogError(f"{where}: {error}") from error
        values["rooms"] = _rules(where, values.get("rooms", ()), types, depth + 1)
        rules.append(Rule(**values))
    return tuple(rules)


def _sizeable(name: str, types: RoomTypes) -> str:
    room_type = find_type(name, types)
    if room_type.name == room_type.base:
        raise CatalogError(f"'areas': '{name}' is a base type, whose size is fixed. Define a type on it in 'types'.")
    return room_type.name


def _check_rules(kind: BuildingKind, types: RoomTypes) -> None:
    """Refuse a kind that cannot be entered or climbed, or whose rules name a room that no rule makes."""
    first = kind.ground[0] if kind.ground else None
    if not first or first.off != (OUTSIDE,) or first.when or min(*first.odds, *first.count) < 1:
        raise CatalogError(f"The first rule of 'ground' should always make a room, off '{OUTSIDE}'.")
    if max(kind.storeys) > 1 and not kind.upper:
        raise CatalogError("A kind with several 'storeys' needs rules for the 'upper' ones.")
    if (kind.upper or kind.basement) and not any(is_stairs(rule, types) for rule in kind.ground):
        raise CatalogError("A kind with an 'upper' storey or a 'basement' needs a rule for stairs in 'ground'.")
    rules = [*_all_of(kind.ground), *_all_of(kind.upper), *_all_of(kind.basement)]
    names = {OUTSIDE, *(rule.name for rule in rules), *(name for rule in rules for name in rule.through)}
    for rule in rules:
        for name in (*rule.off, *rule.else_off, *rule.unless, *rule.also, *rule.overlooks):
            if name not in names:
                raise CatalogError(f"The rule for '{rule.name}' names '{name}', but no rule has that name or type.")


def is_stairs(rule: Rule, types: RoomTypes) -> bool:
    """Whether a rule makes stairwells."""
    return types[rule.type[0]].base == STAIRS


def _all_of(rules: tuple[Rule, ...]) -> Iterator[Rule]:
    for rule in rules:
        yield rule
        yield from _all_of(rule.rooms)


def _name(value: Any) -> str:
    return keyword(line(value))


def _names(value: Any) -> tuple[str, ...]:
    if not value or not isinstance(value, str | list):
        raise ValueError("a name, or a list of names")
    return tuple(map(_name, [value] if isinstance(value, str) else value))


def _by_size(low: float, high: float) -> Reader:
    read = number(low, high)

    def read_pair(value: Any) -> BySize:
        pair = value if isinstance(value, list) and len(value) == 2 else [value, value]
        try:
            return BySize(*map(read, pair))
        except ValueError as error:
            raise ValueError(f"{error}, or two of them: for a small building and for a large one") from error

    return read_pair


def _table(read: Reader) -> Reader:
    def read_table(value: Any) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise ValueError("an object that gives a value for each name")
        try:
            return {_name(name): read(entry) for name, entry in value.items()}
        except ValueError as error:
            raise ValueError(f"an object that gives for each name {error}") from error

    return read_table


def _storeys(value: Any) -> dict[int, float]:
    weights = _table(_weight)(value)
    counts = {str(count): count for count in range(1, MOST_STOREYS + 1)}
    if not weights or not weights.keys() <= counts.keys():
        raise ValueError(f'how common each number of storeys up to {MOST_STOREYS} is, as in {{"1": 3, "2": 1}}')
    return {counts[name]: weight for name, weight in weights.items()}


def _list_of_rules(value: Any) -> list[Any]:
    if not isinstance(value, list) or len(value) > MOST_RULES:
        raise ValueError(f"a list of at most {MOST_RULES} rules")
    return value


_odds, _weight = number(0, 1), number(0.001, 1000)
_RULE_READERS: dict[str, Reader] = {
    "type": _names,
    "name": _name,
    "label": line,
    "off": _names,
    "else_off": _names,
    "unless": _names,
    "when": one_of((ONE_STOREY, SEVERAL_STOREYS)),
    "odds": _by_size(0, 1),
    "count": _by_size(0, 50),
    "open": _odds,
    "locked": _odds,
    "secret": _odds,
    "tall": _by_size(0, 1),
    "windows": switch,
    "through": _table(_odds),
    "also": _table(_odds),
    "overlooks": _names,
    "rooms": _list_of_rules,
}
_KIND_READERS: dict[str, Reader] = {
    "label": line,
    "styles": _table(_weight),
    "storeys": _storeys,
    "massing": one_of(("box", "wings", "rambling")),
    "repeat": switch,
    "pitched_roof": switch,
    "upper_share": number(0.05, 1),
    "basement_odds": _odds,
    "types": lambda value: value,  # room_types checks them
    "areas": _table(_by_size(1, 2000)),
    "ground": _list_of_rules,
    "upper": _list_of_rules,
    "basement": _list_of_rules,
}
