"""The storey that the editor shows, and adding another."""

from bpy.types import Object

from ..catalog.room_types import STAIRS
from ..plan.limits import STOREYS
from . import edits
from .properties import Diagram, Room, diagram_of

_NAMES = {-1: "Basement", 0: "Ground"}
_WAYS_TO_STAIRS = ("corridor", "entrance", "living_room")


def name_of(storey: int) -> str:
    """What a button calls it."""
    return _NAMES.get(storey, f"Storey {storey}" if storey > 0 else f"Basement {-storey}")


def in_use(diagram: Diagram) -> range:
    """From the lowest to the highest, counting the ground and the one on show."""
    found = {0, diagram.storey, *(room.storey for room in diagram.rooms)}
    return range(min(found), max(found) + 1)


def show(root: Object, storey: int) -> None:
    """Put a storey on show. What is out of sight is deselected, so that no key acts on it."""
    diagram = diagram_of(root)
    diagram.storey = storey
    chosen = [room for room in edits.selected_rooms(diagram) if room.storey == storey]
    edits.select(diagram, chosen)
    cut_house(root)


def cut_house(root: Object) -> None:
    """Take off the storeys above the one on show."""
    diagram = diagram_of(root)
    top = diagram.storey if diagram.storey < in_use(diagram)[-1] else STOREYS[-1]
    if root.housediffusion_house.top_storey != top:  # type: ignore[attr-defined]
        root.housediffusion_house.top_storey = top  # type: ignore[attr-defined]


def next_free(diagram: Diagram, step: int) -> int:
    """The storey above the highest room, or below the lowest."""
    levels = [room.storey for room in diagram.rooms]
    return max(levels) + 1 if step > 0 else min(levels) - 1


def add(root: Object, step: int) -> None:
    """A new top storey or basement, which starts as the end of a flight of stairs."""
    diagram = diagram_of(root)
    storey = next_free(diagram, step)
    diagram.storey = storey - step
    stairs = _stairs_here(diagram)
    name = stairs.name  # adding a room moves the others in memory
    diagram.storey = storey
    landing = edits.add_room(diagram, stairs.type, stairs.at[:])
    edits.connect(diagram, name, landing.name)
    edits.select(diagram, [landing])
    cut_house(root)


def _stairs_here(diagram: Diagram) -> Room:
    """The selected stairs, else any, else new ones off a hall."""
    rooms = sorted(edits.rooms_on_show(diagram), key=lambda room: not room.select)
    if stairs := [room for room in rooms if room.is_stairs]:
        return stairs[0]
    hall = edits.first_of(rooms, _WAYS_TO_STAIRS)
    return edits.add_room_off(diagram, hall.name, STAIRS, kind="open")
