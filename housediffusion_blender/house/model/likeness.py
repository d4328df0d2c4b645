"""Which storeys repeat others. A plan does not say so: they have the very same numbers."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from ...plan.model import Room
from ...plan.stairs.forms import Stair
from .storey import BuiltOpening, Storey


@dataclass(frozen=True)
class Likeness:
    same_plan: dict[int, int]  # for each storey, the lowest that has its rooms and openings
    same_build: dict[int, int]  # and the lowest that also has its stairs, and like storeys above and below

    def is_repeated(self, number: int) -> bool:
        """Whether another storey has the same plan."""
        return list(self.same_plan.values()).count(self.same_plan[number]) > 1


def likeness_of(storeys: dict[int, Storey], up: Mapping[str, Stair], down: Mapping[str, Stair]) -> Likeness:
    """Given the stairs that leave and reach each room."""
    same_plan = _first_alike({number: _plan_of(storey) for number, storey in storeys.items()})
    builds = {}
    for number, storey in storeys.items():
        stairs = frozenset(
            (place_of(room), id(up.get(name)), id(down.get(name))) for name, room in storey.rooms.items()
        )
        neighbours = same_plan.get(number - 1), same_plan.get(number + 1)
        near_the_ground = min(number, 2)  # the ground storey and the one on it have things of their own
        builds[number] = same_plan[number], neighbours, stairs, near_the_ground
    return Likeness(same_plan, _first_alike(builds))


def place_of(thing: Room | BuiltOpening) -> Hashable:
    """What tells a room or an opening from the others of its storey, and is the same on like storeys."""
    return tuple(thing.polygon) if isinstance(thing, Room) else thing.cut


def renaming(original: Storey, repeat: Storey) -> dict[str, str]:
    """For each room of a storey, the one in its place on a like storey."""
    names = {place_of(room): name for name, room in repeat.spaces.items()}
    return {name: names[place_of(room)] for name, room in original.spaces.items()}


def _plan_of(storey: Storey) -> Hashable:
    places = {name: place_of(room) for name, room in storey.spaces.items()}
    rooms = frozenset(
        (places[name], room.type.name, room.storeys, room.has_windows, room.keys, storey.ceilings.get(name))
        for name, room in storey.spaces.items()
    )
    openings = frozenset(
        (one.cut, one.kind, *map(places.get, one.planned.between), one.planned.key, one.planned.secret)
        for one in storey.openings
    )
    return rooms, openings, frozenset(map(places.get, storey.voids))


def _first_alike(traits: Mapping[int, Hashable]) -> dict[int, int]:
    first: dict[Hashable, int] = {}
    return {number: first.setdefault(own, number) for number, own in traits.items()}
