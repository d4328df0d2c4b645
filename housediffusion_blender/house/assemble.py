"""The list of a house's elements, and the walk through its storeys, rooms and openings that collects their parts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..catalog.settings import Settings
from ..catalog.styles import styled
from ..plan.model import Plan, Room
from .elements.ceilings import Ceilings
from .elements.columns import Columns
from .elements.doors import Doors
from .elements.element import Element
from .elements.entrances import Entrances
from .elements.facade import FacadeTrim, Plinths
from .elements.floors import Floors
from .elements.interiors import Beams
from .elements.keys import Keys
from .elements.kit import KitSlots
from .elements.lights import Lights
from .elements.modular import with_modules
from .elements.overlooks import Overlooks
from .elements.pavement import Pavement
from .elements.player_start import PlayerStart
from .elements.props import Props, with_free_floor
from .elements.railings import Railings
from .elements.roofs import Roofs
from .elements.secret_doors import SecretDoors
from .elements.slabs import Slabs
from .elements.stairs import StairMarkers, Stairs
from .elements.stairs.outside import OutsideStairs
from .elements.volumes import Volumes
from .elements.walls import Walls
from .elements.windows import Windows
from .markers import opening_marker, room_marker, storey_marker
from .model.house import lay_out_house
from .model.likeness import place_of
from .model.storey import BuiltOpening, Storey
from .naming import Names, safe_name
from .parts import Parent, Part
from .repeats import Repeats

Hook = Callable[[Any, Parent], Iterable[Part]]  # a method of an element

ELEMENTS = (
    Volumes,
    Floors,
    Walls,
    Ceilings,
    Beams,
    Stairs,
    Doors,
    SecretDoors,
    Windows,
    KitSlots,
    Roofs,
    Slabs,
    Plinths,
    FacadeTrim,
    Entrances,
    Railings,
    Overlooks,
    Columns,
    OutsideStairs,
    Pavement,
    StairMarkers,
    Props,
    Lights,
    Keys,
    PlayerStart,
)


def house_parts(plan: Plan, settings: Settings, from_kit: frozenset[str] = frozenset()) -> list[Part]:
    """Every part, parents first. Openings of the kinds in `from_kit` get a slot for the designer's own object."""
    return list(assemble(plan, settings, from_kit))


def assemble(plan: Plan, settings: Settings, from_kit: frozenset[str]) -> Iterator[Part]:
    """The same parts, each built when it is asked for."""
    house = lay_out_house(plan, styled(settings), from_kit)
    elements = [element(house) for element in with_modules(ELEMENTS, settings) if settings.look in element.looks]
    names, repeats = Names(), Repeats(house)

    def collected(
        hook: Callable[[Element], Hook], thing: Room | BuiltOpening | Storey, parent: Parent
    ) -> Iterator[Part]:
        place = None if isinstance(thing, Storey) else place_of(thing)
        for element in elements:
            parts = repeats.parts(element, place, parent, partial(hook(element), thing, parent))
            yield from map(named, parts)

    def named(part: Part) -> Part:
        part.name = names.claim(part.name)
        if not house.storeys[part.storey].rooms:  # only tall rooms rise into it, so it is cut away with the roof
            part.storey = max(room.storey for room in house.plan.rooms if room.storey < part.storey)
            part.overhead = True
        return part

    for storey in house.storeys.values():
        marker = storey_marker(house, storey)
        on_storey = Parent.of(marker)
        yield named(marker)
        for room in storey.rooms.values():
            yield (marker := named(with_free_floor(room_marker(house, room, on_storey), house, room)))
            yield from collected(lambda element: element.in_room, room, Parent.of_room(marker, room))
        for void in storey.voids.values():
            in_void = replace(on_storey, stem=f"{safe_name(void.id)}_upper")
            yield from collected(lambda element: element.in_void, void, in_void)
        for opening in storey.openings:
            yield (marker := named(opening_marker(opening, on_storey)))
            in_opening = replace(Parent.of(marker), storey=storey.number)
            yield from collected(lambda element: element.in_opening, opening, in_opening)
        yield from collected(lambda element: element.on_storey, storey, on_storey)
