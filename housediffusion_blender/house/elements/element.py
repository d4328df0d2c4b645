"""What an element is."""

from collections.abc import Collection, Iterable

from ...catalog.settings import BLOCKOUT, FINISHED, LOOKS
from ...catalog.styles import style_of
from ...plan.model import Room
from ..model.house import House
from ..model.storey import BuiltOpening, Storey
from ..parts import Parent, Part

WALKABLE_LOOKS = (BLOCKOUT, FINISHED)


class Element:
    """One kind of thing in a house. It overrides the methods for the places in which it has parts."""

    looks: Collection[str] = LOOKS  # in which it is built
    repeats = True  # whether a storey may take copies of its parts from a like one that lies between like storeys

    def __init__(self, house: House) -> None:
        self.house = house
        self.settings = house.settings
        self.style = style_of(house.settings)

    def in_room(self, room: Room, parent: Parent) -> Iterable[Part]:
        """Shapes are in the plan's x and y, with z up from the room's floor."""
        return ()

    def in_void(self, void: Room, parent: Parent) -> Iterable[Part]:
        """In the upper part of a tall room. Shapes are in the plan's x and y, with z up from the void's storey."""
        return ()

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterable[Part]:
        """Shapes stand at the middle of the threshold or sill, with x along the wall and y into the opening's room."""
        return ()

    def on_storey(self, storey: Storey, parent: Parent) -> Iterable[Part]:
        """Shapes are in the plan's x and y, with z up from the storey's floor."""
        return ()
