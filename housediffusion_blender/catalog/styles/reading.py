"""Reading a style's definition. Any value may be a list, of which the seed picks one."""

import json
from pathlib import Path
from typing import Any

from .. import definitions
from ..definitions import Definition, Reader, keyword, number, one_of, read_definition, switch
from ..settings import LIMITS, ROOFS
from ..substances import SUBSTANCES, Material
from .style import CHOICES, HEIGHTS, SIZES, SWITCHES

FOLDER = Path(__file__).parent
SURFACES = tuple(json.loads((FOLDER / "plain.json").read_bytes())["materials"])
VERSION = 1
MOST_OPTIONS = 64

Options = dict[str, tuple[Any, ...]]  # what the seed may pick, by key or by surface


def _material(value: Any) -> Material:
    name, _, code = value.strip().rpartition("#") if isinstance(value, str) else ("", "", "")
    try:
        return Material(one_of(SUBSTANCES)(keyword(name)), definitions.colour(code))
    except ValueError:
        example = "a substance and a colour, such as 'brick #9c4a33'"
        raise ValueError(f"{example}. The substances are: {', '.join(SUBSTANCES)}") from None


def _one_or_several(read: Reader) -> Reader:
    def read_options(value: Any) -> tuple[Any, ...]:
        options = value if isinstance(value, list) else [value]
        if not 0 < len(options) <= MOST_OPTIONS:
            raise ValueError(f"one value, or a list of 1 to {MOST_OPTIONS}")
        return tuple(map(read, options))

    return read_options


def _as_it_is(value: Any) -> Any:
    return value


def _schemes(value: Any) -> list[Any]:
    if not isinstance(value, list) or len(value) > MOST_OPTIONS:
        raise ValueError(f"a list of up to {MOST_OPTIONS} objects")
    return value


def _version(value: Any) -> int:
    if isinstance(value, bool) or value != VERSION:
        raise ValueError(f"{VERSION}. A later one needs a later version of the add-on")
    return VERSION


_VALUES: dict[str, Reader] = {
    "roof": one_of(ROOFS),
    **{key: number(*LIMITS[key]) for key in SIZES if key in LIMITS},
    **{key: one_of(words) for key, words in CHOICES.items()},
    **dict.fromkeys(SWITCHES, switch),
    **{key: number(*limits) for key, limits in HEIGHTS.items()},
}
_SCHEME = {key: _one_or_several(read) for key, read in _VALUES.items()} | {"materials": _as_it_is}
_MATERIALS = dict.fromkeys(SURFACES, _one_or_several(_material))


class Design:
    """A style before the seed has chosen. A scheme is a set of values that go together, and it overrides the rest."""

    def __init__(self, subject: str, definition: Definition, bases: "dict[str, Design]") -> None:
        head = {"version": _version, "label": definitions.line, "base": one_of(bases), "schemes": _schemes}
        values = read_definition(subject, definition, head | _SCHEME)
        base = bases.get(values.get("base", "plain"))
        own = _options(subject, values)
        self.label: str = values.get("label", "Own style")
        self.options: Options = (base.options if base else {}) | own
        self.schemes: list[Options] = []
        for count, scheme in enumerate(values.get("schemes", ()), 1):
            scheme_subject = f"{subject}, in scheme {count},"
            self.schemes.append(_options(scheme_subject, read_definition(scheme_subject, scheme, _SCHEME)))
        if base and "schemes" not in values:
            self.schemes = [{key: each[key] for key in each if key not in own} for each in base.schemes]

    def definition(self) -> dict[str, Any]:
        """With every key spelled out, for a file."""
        schemes = [_written(scheme) for scheme in self.schemes]
        return {"version": VERSION, "label": self.label, **_written(self.options), "schemes": schemes}


def material_key(surface: str) -> str:
    """A surface's key among the options."""
    return f"materials.{surface}"


def _options(subject: str, values: dict[str, Any]) -> Options:
    materials = read_definition(f"{subject.rstrip(',')}, in 'materials',", values.get("materials", {}), _MATERIALS)
    options = {key: values[key] for key in _VALUES if key in values}
    return options | {material_key(surface): each for surface, each in materials.items()}


def _written(options: Options) -> dict[str, Any]:
    def value(key: str) -> Any:
        several = [str(each) if isinstance(each, Material) else each for each in options[key]]
        return several if len(several) > 1 else several[0]

    materials = {surface: value(material_key(surface)) for surface in SURFACES if material_key(surface) in options}
    return {key: value(key) for key in _VALUES if key in options} | ({"materials": materials} if materials else {})
