"""A diagram from a mesh whose faces are rooms. Each room is locked to its face, and doors join them all."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from bpy.types import Context, Object

from ..catalog.definitions import CatalogError
from ..catalog.room_types import STAIRS, RoomTypes, find_type
from ..client.steps import Failure, Json, finish
from ..plan.limits import STOREYS
from ..plan.model import OUTSIDE
from . import input_meshes
from .importing import arrange_like, replace_diagram
from .input_meshes import InputMesh, from_above, is_level
from .known_types import ANY_USE
from .naming import free_id
from .neatening import SAME_CORNER, SLIP, neatened
from .polygons import as_stored, covering, cross, point_inside, simplified, triangles_of, unit, walls_of
from .properties import diagram_of

STRAIGHT = 0.002  # metres
STOREY_GAP = 1.5  # metres: a face that lies this much higher than the last is on the next storey
DOOR_WALL = 1.0  # metres of shared wall that take a door
ENTRANCE_WALL = 1.3
MOST_FACES = 400
_COPY_NUMBER = re.compile(r"\.\d+$")  # Blender's, as in "Kitchen.001"
# The bases that people would rather walk through, the likeliest first. The rest come after them.
_THOROUGHFARES = ("entrance", "corridor", "living_room", "room", "dining_room", STAIRS, "kitchen", "utility", "study")
_DEAD_ENDS = ("garage", "balcony", "storage", "bathroom")


def take_from(context: Context, obj: Object, root: Object) -> None:
    """Replace a house's diagram with the rooms of a mesh. The house's own types stay."""
    diagram = diagram_of(root)
    with input_meshes.read(context, obj, root, SAME_CORNER) as given:
        traced = {**diagram_from(given, diagram.room_types), "types": diagram.own_types}
        replace_diagram(root, traced, finish(arrange_like(traced, traced["rooms"])))
        given.bring(root)


def diagram_from(given: InputMesh, types: RoomTypes) -> Json:
    """A face's material names its type. Faces at different heights are on different storeys."""
    faces = sorted(filter(is_level, given.bmesh.faces), key=lambda face: face.calc_center_median().z)
    if not faces:
        raise Failure(f"{given.name} has no level faces. Give it one for each room.")
    if len(faces) > MOST_FACES:
        raise Failure(f"{given.name} has {len(faces)} level faces. Give it one for each room, {MOST_FACES} at most.")
    heights = [face.calc_center_median().z for face in faces]
    levels = np.cumsum(np.diff(heights, prepend=heights[0]) > STOREY_GAP).tolist()
    if levels[-1] not in STOREYS:
        raise Failure(f"{given.name} has faces at {levels[-1] + 1} heights. A house has at most {STOREYS[-1] + 1}.")
    rooms: list[Json] = []
    for face, storey in zip(faces, levels, strict=True):
        room_type = _type_of(given, face.material_index, types)
        name = free_id((room["id"] for room in rooms), room_type)
        rooms.append({"id": name, "type": room_type, "storey": storey, "polygon": from_above(face.verts)})
    doors: list[Json] = []
    for storey in sorted(set(levels)):
        here = [room for room in rooms if room["storey"] == storey]
        _neaten(here)
        flights = list(_flights(here, [room for room in rooms if room["storey"] == storey - 1], types))
        doors += flights + list(_doors(here, [flight["between"][1] for flight in flights], types))
    return {"version": 1, "name": given.name, "rooms": rooms, "doors": doors}


def _type_of(given: InputMesh, slot: int, types: RoomTypes) -> str:
    with suppress(CatalogError, IndexError):
        return find_type(_COPY_NUMBER.sub("", given.materials[slot]), types).name
    return ANY_USE


def _neaten(rooms: list[Json]) -> None:
    polygons = [simplified(room["polygon"], STRAIGHT) for room in rooms]
    if min(map(len, polygons)) < 3:
        raise Failure("A face has no area. Remove it, or give it three corners or more.")
    for room, polygon in zip(rooms, neatened(polygons), strict=True):
        room["polygon"] = as_stored(simplified(polygon, STRAIGHT))


def _flights(rooms: list[Json], below: list[Json], types: RoomTypes) -> Iterator[Json]:
    """Stairs that lie over stairs are joined to them."""
    for upper in rooms:
        for lower in below:
            are_stairs = types[upper["type"]].base == types[lower["type"]].base == STAIRS
            if are_stairs and covering(triangles_of(lower["polygon"]), point_inside(upper["polygon"])).any():
                yield {"between": [lower["id"], upper["id"]], "kind": "stairs"}


def _doors(rooms: list[Json], landings: list[str], types: RoomTypes) -> Iterator[Json]:
    """A tree that spreads from the entrance or the stairs, through halls before it goes through other rooms."""
    shared, outer = _wall_lengths(rooms)
    bases = [types[room["type"]].base for room in rooms]
    neighbours = (shared >= DOOR_WALL).sum(1)

    def rank(room: int) -> tuple[int, int]:
        return _privacy(bases[room]), -neighbours[room]

    reached = [index for index, room in enumerate(rooms) if room["id"] in landings]
    if not reached:
        on_street = [room for room in range(len(rooms)) if outer[room] >= ENTRANCE_WALL]
        reached = [min(on_street, key=rank, default=0)]
        garages = [room for room in on_street if bases[room] == "garage"]
        if rooms[0]["storey"] == 0:
            yield from ({"between": [OUTSIDE, rooms[room]["id"]]} for room in dict.fromkeys(reached + garages))
    while True:
        free = [room for room in range(len(rooms)) if room not in reached]
        ways = [(start, end) for start in reached for end in free if shared[start, end] >= DOOR_WALL]
        if not ways:
            return  # the check names any room that is left
        start, end = min(ways, key=lambda way: (rank(way[0]), rank(way[1])))
        reached.append(end)
        yield {"between": [rooms[start]["id"], rooms[end]["id"]]}


def _privacy(base: str) -> int:
    """How unwilling people are to walk through a room."""
    if base in _THOROUGHFARES:
        return _THOROUGHFARES.index(base)
    return len(_THOROUGHFARES) + 1 if base in _DEAD_ENDS else len(_THOROUGHFARES)


def _wall_lengths(rooms: list[Json]) -> tuple[np.ndarray, np.ndarray]:
    """The longest wall that each two rooms share, and the most that any wall of each room has to the outside."""
    walls = np.concatenate([walls_of(room["polygon"]) for room in rooms])
    owners = np.repeat(np.arange(len(rooms)), [len(room["polygon"]) for room in rooms])
    shared = np.zeros((len(rooms), len(rooms)))
    outer = np.zeros(len(rooms))
    for (start, end), owner in zip(walls, owners, strict=True):
        direction = unit(end - start)
        length = np.linalg.norm(end - start)
        in_line = (np.abs(cross(direction, walls - start)) < SLIP).all(1) & (owners != owner)
        spans = ((walls[in_line] - start) @ direction).clip(0, length)
        overlaps = np.abs(spans[:, 1] - spans[:, 0])
        np.maximum.at(shared[owner], owners[in_line], overlaps)
        outer[owner] = max(outer[owner], length - overlaps.sum())
    return shared, outer
