"""Props: their sizes, where they stand and what goes with them; and what a room type asks for.

`props.json` holds the shipped ones. A room type names them, or defines props of its own in the same form.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from .. import definitions
from ..definitions import LONGEST_NAME, CatalogError, Definition, Reader, keyword, number, one_of, switch

# Where a prop stands in its room.
PLACES = ("wall", "corner", "window", "head", "line", "run", "middle", "rows", "columns", "scatter", "bay")
# Where a companion stands, seen from the prop that it goes with.
RELATIONS = ("beside", "before", "facing", "opposite", "flanking", "around", "along", "behind", "above", "under")
MOST_IN_A_TYPE = 40  # entries of `props`, and of `extra_props`
MOST_OF_ONE = 100

_SMALLEST, _LARGEST = 0.01, 30.0
_LOWEST_OBSTACLE = 0.1


@dataclass(frozen=True)
class Companion:
    """A prop that goes with another, as chairs do with a table."""

    prop: str
    where: str  # one of RELATIONS
    gap: float = 0.0  # below 0 it is tucked in
    needed: int = 0  # without so many, the other prop cannot stand there
    most: int = 0  # 0 for as many as there are places


@dataclass(frozen=True)
class Prop:
    """Lengths are in metres. `docs/furniture.md` says what each key does."""

    name: str
    type: str  # what its marker says
    model: str  # one of the builder's; a labelled box if there is none of that name
    width: float = 0.0
    depth: float = 0.0
    height: float = 0.0  # of its body; 0 reaches the ceiling
    top: float = 0.0  # how far its back, or what stands on it, rises above that
    lift: float = 0.0  # above the floor, if it hangs on a wall
    at: str = "wall"
    front: float = 0.0  # the free floor that it needs before it
    sides: float = 0.0  # and would like beside it
    clear: float = 0.0  # and needs all round it, in the middle of a room
    use: str = ""  # the player must get to its `front`, or to `any` side
    gaps: tuple[float, float] = (1.0, 1.0)  # in rows: across, and from row to row
    abreast: int = 1  # in rows: between two aisles
    run: tuple[str, ...] = ()  # the units that a run of it holds
    joins: tuple[str, ...] = ()  # the types that it stands next to
    most: int = 0  # in a room of usual size; 0 for any number
    first: bool = False  # as an extra, it takes its place before what is needed, if that leaves room
    private: bool = False  # keeps away from the door
    apart: bool = False  # keeps away from its like
    shuns_windows: bool = False
    as_wide: bool = False  # as the prop that it hangs above
    decor: bool = False  # is left out of the blockout
    glow: tuple[float, float] | None = None  # the height and the watts of its light
    instead: str = ""  # what is tried where it does not fit
    rustic: str | None = None  # what rustic styles have in its place; "" for nothing
    companions: tuple[Companion, ...] = ()
    asset: str = ""  # the designer's, once a house has matched one to it

    def __hash__(self) -> int:
        return hash((self.name, self.width))  # far quicker than all the fields

    @property
    def is_flat(self) -> bool:
        """Whether people walk over it."""
        return 0 < self.height + self.top < _LOWEST_OBSTACLE and not self.lift


@dataclass(frozen=True)
class Wish:
    """One entry of a room type's `props` or `extra_props`."""

    prop: Prop
    amount: float  # how many, or for an extra the square metres of floor for each


def read_props(value: Any) -> tuple[Wish, ...]:
    """Reads `props`: a list of names, or each name with a count or a definition that may hold `count`."""
    if isinstance(value, list | tuple) and all(isinstance(name, str) for name in value):
        value = {name: value.count(name) for name in value[: MOST_IN_A_TYPE + 1]}
    return _wishes(value, "count", _whole(1, MOST_OF_ONE), usual=1)


def read_extra_props(value: Any) -> tuple[Wish, ...]:
    """Reads `extra_props`: each name with the floor area for one, or a definition that may hold `per`."""
    return _wishes(value, "per", number(0.5, 10_000), usual=10)


def _wishes(value: Any, amount_key: str, read_amount: Reader, usual: float) -> tuple[Wish, ...]:
    if not isinstance(value, Mapping) or len(value) > MOST_IN_A_TYPE:
        raise ValueError(f'at most {MOST_IN_A_TYPE} props by name, such as {{"table": {usual}}}')
    wishes = []
    for text, entry in value.items():
        name = keyword(text)
        definition = entry if isinstance(entry, Mapping) else {amount_key: entry}
        if not definitions.is_one_line(name):
            raise ValueError(f"props with names of 1 to {LONGEST_NAME} printable characters")
        try:
            values = definitions.read_definition(f"'{name}'", definition, {amount_key: read_amount} | _READERS)
            amount = values.pop(amount_key, usual)
            wishes.append(Wish(_checked(_defined(name, values, PROPS)), amount))
        except CatalogError as error:
            raise ValueError(f"mended: {str(error).removesuffix('.')}") from error
    return tuple(wishes)


def _defined(name: str, values: dict[str, Any], known: Mapping[str, Prop]) -> Prop:
    """It inherits from the prop that it is `like`, or from the shipped one of its name."""
    if name in known and not values:
        return known[name]
    like = values.pop("like", name if name in known else None)
    if like is None and "size" not in values:
        raise CatalogError(f"{_unknown(name)} A prop of your own needs a 'size'.")
    if like is not None and like not in known:
        raise CatalogError(_unknown(like))
    kind = values.get("type", name)
    parent = replace(known[like], name=name) if like else Prop(name, kind, model=kind)
    if "size" in values:
        values["width"], values["depth"], values["height"] = values.pop("size")
    if "with" in values:
        values["companions"] = values.pop("with")
    return replace(parent, **values)


def _checked(prop: Prop) -> Prop:
    """All that it names is shipped."""
    for name in (prop.instead, prop.rustic, *prop.run, *(companion.prop for companion in prop.companions)):
        if name and name not in PROPS:
            raise CatalogError(_unknown(name))
    return prop


def _unknown(name: str) -> str:
    near = get_close_matches(name, PROPS, 1, cutoff=0.75)
    return f"there is no prop {name!r}." + (f" Did you mean '{near[0]}'?" if near else "")


def _whole(low: int, high: int) -> Reader:
    def read(value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return value

    return read


def _several(read: Reader, what: str, least: int, most: int) -> Reader:
    def read_all(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or not least <= len(value) <= most:
            raise ValueError(what)
        return tuple(map(read, value))

    return read_all


def _name(value: Any) -> str:
    return "" if value == "" else keyword(definitions.line(value))


def _size(value: Any) -> tuple[float, float, float]:
    length = number(_SMALLEST, _LARGEST)
    width, depth, height = _several(lambda each: each, "a width, a depth and a height", 3, 3)(value)
    return length(width), length(depth), 0.0 if height is None else length(height)


def _companion(value: Any) -> Companion:
    count = _whole(0, MOST_OF_ONE)
    readers = {"prop": _name, "where": one_of(RELATIONS), "gap": number(-0.5, 10), "needed": count, "most": count}
    try:
        values = definitions.read_definition("each", value, readers)
    except CatalogError as error:
        raise ValueError(f"mended: {str(error).removesuffix('.')}") from error
    if not (values.get("prop") and "where" in values):
        raise ValueError("a list in which each has a 'prop' and a 'where'")
    return Companion(**values)


_length = number(0, _LARGEST)
_names = _several(_name, "a list of at most 8 names", 0, 8)
_READERS: dict[str, Reader] = {
    "like": _name,
    "type": lambda value: keyword(definitions.line(value)),
    "model": _name,
    "size": _size,
    **dict.fromkeys(("top", "lift", "front", "sides", "clear"), _length),
    "at": one_of(PLACES),
    "use": one_of(("", "front", "any")),
    "gaps": _several(_length, "two lengths", 2, 2),
    "abreast": _whole(1, 20),
    "run": _names,
    "joins": _names,
    "most": _whole(0, MOST_OF_ONE),
    **dict.fromkeys(("first", "private", "apart", "shuns_windows", "as_wide", "decor"), switch),
    "glow": _several(number(0, 1000), "a height and watts", 2, 2),
    "instead": _name,
    "rustic": _name,
    "with": _several(_companion, "a list of at most 8 companions", 0, 8),
}


def _load(rows: dict[str, Definition]) -> dict[str, Prop]:
    props: dict[str, Prop] = {}

    def define(name: str) -> None:
        values = definitions.read_definition(f"Prop '{name}'", rows[name], _READERS)
        if values.get("like", name) not in (name, *props):
            define(values["like"])
        props[name] = _defined(name, values, props)

    for name in rows:
        if name not in props:
            define(name)
    return props


PROPS = _load(json.loads(Path(__file__).with_name("props.json").read_bytes()))
