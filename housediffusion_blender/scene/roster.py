"""Which objects are a house's parts. Any other object that hangs from the house is the designer's own."""

from typing import Any

from .records import is_root, record_of
from .tree import Object, descendants, in_collections


class Roster:
    """A house's parts by name. Changes count once they are saved."""

    def __init__(self, root: Object) -> None:
        self.root = root
        self.present: dict[str, Object] = {}  # also those just deleted; None where Blender has removed one
        self.shelved: dict[str, Object] = {}
        self.deleted: set[str] = set()
        for entry in root.housediffusion_house.parts:
            name = entry.name
            if entry.deleted:
                self.deleted.add(name)
            if not entry.shelved:
                self.present[name] = entry.object
            elif entry.object:
                self.shelved[name] = entry.object
        self._saved = self._contents()

    def just_deleted(self) -> list[str]:
        """The parts that have left the scene since the last rebuild."""
        alive = in_collections()
        return [name for name, obj in self.present.items() if obj not in alive]

    def save(self) -> None:
        """Writes it to the root, if it has changed."""
        if self._contents() == self._saved:
            return
        entries = self.root.housediffusion_house.parts
        entries.clear()
        for name, obj in (dict.fromkeys(sorted(self.deleted)) | self.shelved | self.present).items():
            entry = entries.add()
            entry.name = name
            entry.object = obj
            entry.shelved = name not in self.present
            entry.deleted = name in self.deleted
        self._saved = self._contents()

    def _contents(self) -> tuple[object, ...]:
        return dict(self.present), dict(self.shelved), set(self.deleted)


def entries_of(root: Object) -> list[Any]:
    """Every entry that holds an object for a house: its parts, and the pieces of the edits that are set aside."""
    settings = root.housediffusion_house
    pieces = [piece for edit in settings.set_aside for piece in edit.pieces]
    return [entry for entry in (*settings.parts, *pieces) if entry.object]


def parts_in(root: Object) -> dict[str, Object]:
    """The objects that stand for a house's parts now, by the part's name."""
    alive = in_collections()
    if root.housediffusion_house.parts and not root.override_library:
        return {name: obj for name, obj in Roster(root).present.items() if obj in alive}
    # Version 0.1 kept no roster, and an override's may list the objects that were overridden.
    found: dict[str, Object] = {}
    for obj in filter(alive.__contains__, members(root)):
        if (record := record_of(obj)) and (record.part not in found or obj.name == record.given_name):
            found[record.part] = obj
    return found


def members(root: Object, parts: tuple[Object, ...] = ()) -> list[Object]:
    """Those parts, and all that hangs from them or from the root, less any other house that does."""
    found = dict.fromkeys([root, *parts])
    for obj in descendants(*found):
        if obj.parent in found and not is_root(obj):
            found[obj] = None
    return list(found)[1:]
