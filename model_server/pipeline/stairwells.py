"""What the rooms of one stairwell share: their controls, their size, their place and one stair."""

from math import prod, sqrt

from housediffusion_blender.plan.stairs.rule import least_size, usual_size
from model_server.floorplan.layout import Conditioning, Stairwell
from model_server.floorplan.validity import AREA_TOLERANCE, MIN_DOOR
from model_server.repair.ranking import Building

Well = dict[int, int]  # the number of its room on each storey, from the bottom up

SHARED_CONTROLS = ("locks", "areas", "corners", "pins")
TURNING = 3  # in so many storeys, only a stair that turns back on itself fits


def set_up_stairwell(well: Well, conditionings: dict[int, Conditioning]) -> None:
    """Make what is set on one of its rooms hold for all, and demand a stair of each."""
    rooms = [(conditionings[level], room) for level, room in well.items()]
    for name in SHARED_CONTROLS:
        tables = [(getattr(conditioning.controls, name), room) for conditioning, room in rooms]
        if values := [table[room] for table, room in tables if room in table]:
            for table, room in tables:
                table.setdefault(room, values[0])
    size = _size(rooms)
    for storey, (conditioning, room) in enumerate(rooms):
        conditioning.controls.stairwells[room] = Stairwell(size, storey, [[] for _ in rooms])


def with_drawn_stairs(conditioning: Conditioning, level: int, wells: list[Well], drawn: Building) -> Conditioning:
    """A storey's conditioning, with its stairwells where other storeys have them, and with their doors there."""
    locks = dict(conditioning.controls.locks)
    stairwells = dict(conditioning.controls.stairwells)
    for well in (well for well in wells if level in well):
        room = well[level]
        doors = []
        for other, twin in well.items():
            if other in drawn and other != level:
                locks[room] = drawn[other].tiling.loops[twin]
                doors.append(drawn[other].doors[drawn[other].conditioning.links_of(twin)].tolist())
            else:
                doors.append([])
        stairwells[room] = stairwells[room]._replace(doors=doors)
    return conditioning.with_controls(locks=locks, stairwells=stairwells)


def _size(rooms: list[tuple[Conditioning, int]]) -> tuple[float, float] | None:
    """The rectangle to aim for: the usual one for its doors, or what its area allows."""
    controls, first = rooms[0][0].controls, rooms[0][1]
    if first in controls.locks or controls.corners.get(first, 4) != 4:
        return None
    usual = max(
        usual_size(conditioning.controls.widths.get(link, MIN_DOOR) for link in conditioning.links_of(room))
        for conditioning, room in rooms
    )
    area = controls.areas.get(first)
    if area is None or area >= prod(usual):
        return usual
    if area * (1 + AREA_TOLERANCE) < prod(least_size(TURNING)):
        return least_size(len(rooms))
    least_width, least_length = least_size(TURNING)
    width = max(usual[0] * sqrt(area / prod(usual)), least_width)
    return width, max(area / width, least_length)
