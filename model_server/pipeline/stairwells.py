"""What the rooms of one column share: their controls and their place, and in a stairwell their size and one stair."""

from collections.abc import Mapping
from itertools import combinations, groupby
from math import inf, prod, sqrt

from housediffusion_blender.plan.model import Kind
from housediffusion_blender.plan.stairs.rule import holds_stair, least_size, usual_size
from model_server.floorplan.layout import Conditioning, Stairwell
from model_server.floorplan.validity import AREA_TOLERANCE, MIN_DOOR
from model_server.pipeline.repeats import Column
from model_server.repair.ranking import Building

SHARED_CONTROLS = ("locks", "areas", "corners", "pins", "min_widths")
TURNING = 3  # in so many storeys, only a stair that turns back on itself fits
LONGEST = 2.2  # times its width
GRAND = (3.0, 4.8)  # metres; the least width and length of stairs that open onto a tall room


def share_controls(column: Column, conditionings: Mapping[int, Conditioning]) -> None:
    """Make what is set on one of a column's rooms hold for all."""
    for name in SHARED_CONTROLS:
        tables = [(getattr(conditionings[level].controls, name), room) for level, room in column.items()]
        if values := [table[room] for table, room in tables if room in table]:
            for table, room in tables:
                table.setdefault(room, values[0])


def share_contacts(columns: list[Column], conditionings: Mapping[int, Conditioning]) -> None:
    """Two columns that a door joins on one storey have to touch on all."""
    for first, second in combinations(columns, 2):
        levels = first.keys() & second.keys()
        apart = [level for level in levels if second[level] not in conditionings[level].neighbours(first[level])]
        for level in apart if len(apart) < len(levels) else ():
            conditionings[level].controls.touching.add((first[level], second[level]))


def has_way_back(well: Column, form: str | None, conditionings: Mapping[int, Conditioning]) -> bool:
    """Whether its controls leave room for a stair that is entered and left at the same doors."""
    level, room = next(iter(well.items()))
    controls = conditionings[level].controls
    if room in controls.locks:
        return holds_stair(controls.locks[room], [[]] * TURNING, form)
    return controls.areas.get(room, inf) * (1 + AREA_TOLERANCE) >= prod(least_size(TURNING, form))


def set_up_stairwell(
    well: Column, form: str | None, conditionings: Mapping[int, Conditioning], originals: Mapping[int, int]
) -> None:
    """Demand a stair of each of its rooms. `originals` gives the storey whose plan each storey has.

    To a stair, any run of like storeys is as three: one to leave, one to pass and one to reach.
    """
    size = _size([(conditionings[level], room) for level, room in well.items()], form)
    floors: list[int] = []
    places: dict[int, range] = {}
    for _, group in groupby(well, originals.__getitem__):
        run = list(group)
        span = range(len(floors), len(floors) + (TURNING if len(run) > 1 else 1))
        floors += [run[0]] * len(span)
        places |= dict.fromkeys(run, span)
    for level, room in well.items():
        stairwell = Stairwell(size, places[level], [[] for _ in floors], form)
        conditionings[level].controls.stairwells[room] = stairwell


def with_drawn_columns(conditioning: Conditioning, level: int, columns: list[Column], drawn: Building) -> Conditioning:
    """A storey's conditioning, with its stairs and tall rooms where other storeys have them, and the stairs' doors."""
    locks = dict(conditioning.controls.locks)
    stairwells = dict(conditioning.controls.stairwells)
    for column in (column for column in columns if level in column):
        room = column[level]
        others = [(drawn[other], twin) for other, twin in column.items() if other in drawn and other != level]
        if others:
            storey, twin = others[0]
            locks[room] = storey.tiling.loops[twin]
        if room in stairwells:
            doors = list(stairwells[room].doors)
            for storey, twin in others:
                for floor in storey.conditioning.controls.stairwells[twin].floors:
                    doors[floor] = storey.doors[storey.conditioning.ways_out(twin)].tolist()
            for floor in stairwells[room].floors:
                doors[floor] = []
            stairwells[room] = stairwells[room]._replace(doors=doors)
    return conditioning.with_controls(locks=locks, stairwells=stairwells)


def _size(rooms: list[tuple[Conditioning, int]], form: str | None) -> tuple[float, float] | None:
    """The rectangle to aim for: the usual one for its doors, or what its area allows."""
    controls, first = rooms[0][0].controls, rooms[0][1]
    if first in controls.locks or controls.corners.get(first, 4) != 4:
        return None
    usual = max(
        usual_size((storey.controls.widths.get(link, MIN_DOOR) for link in storey.ways_out(room)), form)
        for storey, room in rooms
    )
    area = controls.areas.get(first)
    if area is None and any(_is_grand(*room) for room in rooms):
        return max(usual[0], GRAND[0]), max(usual[1], GRAND[1])
    if area is None:
        return usual
    if area >= prod(usual):  # a large one is no use if it is only long
        return max(usual[0], sqrt(area / LONGEST)), usual[1]
    if area * (1 + AREA_TOLERANCE) < prod(least_size(TURNING, form)):
        return least_size(len(rooms), form)
    least_width, least_length = least_size(TURNING, form)
    width = max(usual[0] * sqrt(area / prod(usual)), least_width)
    return width, max(area / width, least_length)


def _is_grand(conditioning: Conditioning, room: int) -> bool:
    links = (conditioning.links[number] for number in conditioning.ways_out(room))
    return any(link.kind == Kind.OPEN and conditioning.controls.tall.intersection(link.ends) for link in links)
