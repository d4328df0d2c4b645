"""Styles: what the finished look is made of. Each JSON file here is one, in the same form as a designer's own."""

import json
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..definitions import LONGEST_NAME, CatalogError, keyword
from ..files import definition_in
from ..settings import FINISHED, OWN, PLAIN, Settings
from .reading import FOLDER, SURFACES, Design, material_key
from .style import SIZES, Style

__all__ = [
    "SIZES",
    "STYLES",
    "SURFACES",
    "Style",
    "choose_style",
    "ground_level",
    "read_style_file",
    "sets_the_sizes",
    "style_file",
    "style_of",
    "styled",
]


def _load() -> dict[str, Design]:
    """`plain` comes first, since the others start from it."""
    designs: dict[str, Design] = {}
    for path in sorted(FOLDER.glob("[!.]*.json"), key=lambda path: (path.stem != PLAIN, path.stem)):
        designs[path.stem] = Design(path.name, json.loads(path.read_bytes()), designs)
    return designs


STYLES = _load()


def choose_style(name_or_file: str) -> dict[str, str]:
    """The settings that give a house a shipped style, or the one in a file. Raises CatalogError."""
    if keyword(name_or_file) in STYLES:
        return {"style": keyword(name_or_file)}
    path = Path(name_or_file)
    if not path.suffix:
        names = ", ".join(STYLES)
        raise CatalogError(f"There is no style {name_or_file[:LONGEST_NAME]!r}. Choose a .json file or one of {names}.")
    return read_style_file(path)


def read_style_file(path: Path) -> dict[str, str]:
    """The settings that give a house the style in a file. Raises CatalogError, which names the key."""
    try:
        definition = definition_in(path, spelling=keyword)
    except CatalogError as error:
        raise CatalogError(f"{path.name}: {error}") from error
    Design(path.name, definition, STYLES)
    return {"own_style": json.dumps(definition), "style": OWN}


def style_of(settings: Settings) -> Style:
    """The style that a house is built in. Only the finished look has any but `plain`."""
    if settings.look != FINISHED or settings.style == PLAIN:
        return _chosen(PLAIN, "", 0)
    return _chosen(settings.style, settings.own_style if settings.style == OWN else "", settings.style_seed)


def sets_the_sizes(settings: Settings) -> bool:
    """Whether a style decides a house's roof, outer walls and window sizes."""
    return settings.style_sizes and style_of(settings).name != PLAIN


def styled(settings: Settings) -> Settings:
    """With the style's roof, outer walls and window sizes, unless the designer has set their own."""
    if not sets_the_sizes(settings):
        return settings
    return replace(settings, **{key: getattr(style_of(settings), key) for key in SIZES})


def ground_level(settings: Settings) -> float:
    """The height of level ground, where the ground floor's is 0."""
    return -style_of(settings).raised


def style_file(settings: Settings) -> str:
    """A house's style as a file's text, with the sizes that the designer has set."""
    definition = _design(settings.style, settings.own_style).definition()
    if settings.style == PLAIN or not settings.style_sizes:
        definition |= {key: getattr(settings, key) for key in SIZES}
        definition["schemes"] = [{key: each[key] for key in each if key not in SIZES} for each in definition["schemes"]]
    return json.dumps(definition, indent=2, ensure_ascii=False) + "\n"


@lru_cache(maxsize=32)
def _design(name: str, own: str) -> Design:
    return Design("The style", json.loads(own or "{}"), STYLES) if name == OWN else STYLES[name]


@lru_cache(maxsize=1024)
def _chosen(name: str, own: str, seed: int) -> Style:
    """Seeds go through the schemes in turn. Seed 0 takes the first of every list."""
    design = _design(name, own)
    options = design.options | (design.schemes[seed % len(design.schemes)] if design.schemes else {})

    def pick(key: str) -> Any:
        chance = zlib.crc32(f"{seed} {key}".encode()) * 0x9E3779B1 >> 24 if seed else 0  # a bare CRC's bits agree
        return options[key][chance % len(options[key])]

    materials = {surface: pick(material_key(surface)) for surface in SURFACES}
    values = {key: pick(key) for key in options.keys() - map(material_key, SURFACES)}
    return Style(name, design.label, materials=materials, **values)
