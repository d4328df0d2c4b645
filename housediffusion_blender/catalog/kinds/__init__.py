"""Kinds of building, such as a tavern: one JSON file each, with the rules from which its diagrams are invented."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from ..definitions import LONGEST_NAME, CatalogError, keyword
from .reading import BuildingKind, read_kind

Kinds = Mapping[str, BuildingKind]


def kind_files(folder: Path) -> list[Path]:
    """The files in a folder that should each define a kind."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".json")


KINDS: Kinds = {kind.name: kind for kind in map(read_kind, kind_files(Path(__file__).parent))}


def find_kind(text: str, kinds: Kinds = KINDS) -> BuildingKind:
    """The kind that somebody means by a name, in any case and spacing."""
    name = keyword(text)
    if name in kinds:
        return kinds[name]
    near = get_close_matches(name[:LONGEST_NAME], kinds, 1)
    cure = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(kinds)}."
    raise CatalogError(f"There is no kind of building called {text[:LONGEST_NAME]!r}. {cure}")
