"""Repeated storeys: their parts are built once, and are instances of one model wherever they come out alike."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from .elements.element import Element
from .model.house import House
from .model.likeness import renaming
from .parts import Model, Parent, Part, Properties

_NAMING_A_ROOM = ("room", "opens_into")  # properties


class Repeats:
    """Remembers what each element built in each place of a repeated storey."""

    def __init__(self, house: House) -> None:
        self._house = house
        self._built: dict[Hashable, tuple[Parent, list[Part]]] = {}
        self._models: dict[Hashable, list[Model]] = defaultdict(list)
        self._renamings = {
            number: renaming(house.storeys[original], house.storeys[number])
            for number, original in house.likeness.same_build.items()
            if original != number
        }

    def parts(
        self, element: Element, place: Hashable, parent: Parent, build: Callable[[], Iterable[Part]]
    ) -> Iterable[Part]:
        """What `build` gives for an element in a place of the parent's storey, or copies of the same from below."""
        likeness, number = self._house.likeness, parent.storey
        if not likeness.is_repeated(number):
            return build()
        key = likeness.same_build[number], element, place
        if key in self._built:
            original, parts = self._built[key]
            return [_copy(part, original, parent, self._renamings[number]) for part in parts]
        models = self._models[likeness.same_plan[number], element, place]
        parts = [_as_instance(part, models) for part in build()]
        if element.repeats and all(_can_be_copied(part, parent) for part in parts):
            self._built[key] = parent, [replace(part) for part in parts]
        return parts


def _as_instance(part: Part, models: list[Model]) -> Part:
    """With the model that has its shape, which is added if there is none yet."""
    if part.model or not part.shape:
        return part
    model = next((model for model in models if model.shape == part.shape), None)
    if not model:
        models.append(model := Model(part.name, part.shape))
    return replace(part, model=model)


def _can_be_copied(part: Part, parent: Parent) -> bool:
    """Whether only its parent and its room tell it from its copies."""
    names_more = part.problem or "connections" in part.properties
    return part.parent == parent.name and part.name.startswith(f"{parent.stem}_") and not names_more


def _copy(part: Part, original: Parent, parent: Parent, rooms: dict[str, str]) -> Part:
    properties: Properties = {
        key: rooms.get(str(value), value) if key in _NAMING_A_ROOM else value for key, value in part.properties.items()
    }
    name = parent.stem + part.name.removeprefix(original.stem)
    return replace(part, name=name, parent=parent.name, storey=parent.storey, properties=properties)
