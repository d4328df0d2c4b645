"""The storey that the editor shows, and adding or repeating one."""

from bpy.types import Object

from ..catalog.room_types import STAIRS
from ..plan.limits import STOREYS
from ..plan.model import OUTSIDE
from . import edits
from .properties import Diagram, Room, diagram_of

_NAMES = {-1: "Basement", 0: "Ground"}
_COURTYARD = "courtyard"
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
    edits.open_stairwell(diagram, name)
    edits.select(diagram, [landing])
    cut_house(root)


def most_repeats(diagram: Diagram) -> int:
    """How often the storey on show can still be repeated."""
    if diagram.storey < 0:
        return min(room.storey for room in diagram.rooms) - STOREYS[0]
    return STOREYS[-1] - max(room.storey + room.storeys - 1 for room in diagram.rooms)


def repeat(root: Object, count: int) -> None:
    """Put copies of the storey on show above it, or below a basement, and show the last. The others make way."""
    diagram = diagram_of(root)
    if not any(room.is_stairs for room in edits.rooms_on_show(diagram)):
        _stairs_here(diagram)
    for _ in range(count):
        _repeat_once(diagram, -1 if diagram.storey < 0 else 1)
    edits.select(diagram, [])
    cut_house(root)


def _repeat_once(diagram: Diagram, step: int) -> None:
    """Tall rooms are not copied: they rise through the new storey, which overlooks them."""
    storey = diagram.storey
    copied = _reached_from_stairs(diagram)
    reaching = (room for room in diagram.rooms if room.rises_into(storey) or room.rises_into(storey + step))
    halls = [room.name for room in reaching]
    for room in diagram.rooms:
        if room.name in halls:
            room.storeys += 1
            room.storey += min(step, 0)  # below a basement, it is its floor that moves
        elif (room.storey - storey) * step > 0:
            room.storey += step
    diagram.storey += step
    copies = {name: _copy_to_storey_on_show(diagram, name) for name in copied}
    for index in range(len(diagram.doors)):
        _repeat_door(diagram, index, copies, halls)
    for name in copied:
        if diagram.rooms[name].is_stairs:
            edits.connect(diagram, name, copies[name])


def _reached_from_stairs(diagram: Diagram) -> list[str]:
    """The rooms on show that a copy would have a way to. A yard or a shop with its own entrance stays on the ground."""
    rooms = [room for room in edits.rooms_on_show(diagram) if room.storeys == 1]
    names = {room.name for room in rooms if room.storey or room.room_type.base != _COURTYARD}
    links = [{*door.between} for door in diagram.doors if names.issuperset(door.between)]
    reached = {room.name for room in rooms if room.is_stairs}
    while joined := [ends for ends in links if ends & reached and ends - reached]:
        reached.update(*joined)
    return [room.name for room in rooms if room.name in reached]


def _copy_to_storey_on_show(diagram: Diagram, name: str) -> str:
    copy = edits.copy_room(diagram, name, diagram.rooms[name].at[:])
    original = diagram.rooms[name]
    copy.storey = diagram.storey
    copy.at, copy.pinned, copy.polygon_json = original.at, original.pinned, original.polygon_json
    return copy.name


def _repeat_door(diagram: Diagram, index: int, copies: dict[str, str], halls: list[str]) -> None:
    """A flight that led on now leaves from the copy. The ground storey's entrances stay on the ground."""
    door = diagram.doors[index]
    start, end = door.between
    own = [side for side in door.between if side in copies]
    if not own:
        return
    other = end if start in copies else start
    renamed = copies.get(start, start), copies.get(end, end)
    if door.kind == "stairs":
        if other in diagram.rooms and abs(diagram.rooms[other].storey - diagram.rooms[own[0]].storey) > 1:
            door.start, door.end = renamed
    elif other in halls:
        if diagram.rooms[other].rises_into(diagram.storey):
            edits.connect(diagram, *renamed)
    elif other in copies or (other == OUTSIDE and diagram.rooms[own[0]].storey > 0):
        edits.copy_door(diagram, index, *renamed)


def _stairs_here(diagram: Diagram) -> Room:
    """The selected stairs, else any, else new ones off a hall."""
    rooms = sorted(edits.rooms_on_show(diagram), key=lambda room: not room.select)
    if stairs := [room for room in rooms if room.is_stairs]:
        return stairs[0]
    hall = edits.first_of(rooms, _WAYS_TO_STAIRS)
    return edits.add_room_off(diagram, hall.name, STAIRS, kind="open")
