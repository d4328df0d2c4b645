"""What the rooms and doors of a storey ask of the walls."""

from collections import defaultdict
from math import prod, sqrt
from typing import NamedTuple

import networkx as nx

from housediffusion_blender.catalog.room_types import STAIRS, RoomType
from housediffusion_blender.plan.stairs.rule import usual_size
from model_server.floorplan.comfort import wanting_daylight
from model_server.floorplan.garages import CAR_DOOR, CAR_LENGTH, garages
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.floorplan.validity import MIN_PASSAGE, least_wall
from model_server.repair.doors import JAMB, NARROW_DOOR, wall_needed

CORRIDOR = "corridor"
CORRIDOR_WIDTH = 1.6  # metres
USUAL_ASPECT = 3.0  # the greatest length over width, for a type that sets none
WIDTH_SHARE = 0.9  # a room is never asked to be wider than this share of the side of its square
FRONTAGE_SHARE = 0.75  # of the side of its square, that a room takes up in a row
CORRIDOR_FRONTAGE = 0.5  # metres of corridor for each metre of the rooms along its two sides
HUB_FRONTAGE = 0.2  # likewise, of the side of any other room
SHARED_WALL = 2.0  # metres
NEAR_LIMIT = 0.9  # of its greatest comfortable area, that a room is enlarged to

Pair = tuple[int, int]


class RoomNeeds(NamedTuple):
    """Lengths are in metres and areas in square metres."""

    area: float
    is_set: bool  # the area is a control
    comfortable: tuple[float, float]  # areas
    least_width: float  # of every part
    width: float  # of its main part
    length: float  # likewise
    frontage: float  # that it takes up in a row of rooms
    aspect: float  # the greatest length over width
    is_corridor: bool
    is_stairwell: bool
    is_whole: bool  # it must be one rectangle
    is_open_air: bool
    holds_car: bool
    wants_facade: bool
    must_have_facade: bool


class Adjacency(NamedTuple):
    """The wall that two rooms, or a room and OUTSIDE, must share. Two pieces of one room also have one."""

    a: int
    b: int
    least: float  # metres
    wanted: float

    def other(self, room: int) -> int:
        return self.b if room == self.a else self.a


def room_needs(conditioning: Conditioning, stair_growth: float) -> list[RoomNeeds]:
    """Each room's needs. One whose area is free is large enough for the rooms around it.

    Stairwells are wider and longer than usual by `stair_growth`, in metres, unless their area is set.
    """
    lit = set(wanting_daylight(conditioning))
    for_cars = garages(conditioning)
    rooms = [
        _own_needs(conditioning, room, room_type, area, room in lit, room in for_cars)
        for room, (room_type, area) in enumerate(
            zip(conditioning.room_types(), conditioning.usual_areas(), strict=True)
        )
    ]
    for room in conditioning.controls.stairwells:
        rooms[room] = _grown(rooms[room], stair_growth)
    return [
        _as_hub(needs, sum(rooms[other].frontage for other in set(conditioning.neighbours(room))))
        for room, needs in enumerate(rooms)
    ]


def door_contacts(conditioning: Conditioning) -> list[Adjacency]:
    """One contact for all the doors between the same two rooms, and one where they have a door on another storey."""
    links: dict[Pair, list[int]] = defaultdict(list)
    for number, link in enumerate(conditioning.links):
        links[link.ends].append(number)
    for_cars = garages(conditioning)
    widths = conditioning.controls.widths
    contacts = []
    for (a, b), numbers in links.items():
        least = wanted = sum(wall_needed(conditioning, number) for number in numbers)
        if len(numbers) == 1:
            least = least_wall(conditioning.links[numbers[0]].kind, widths.get(numbers[0], NARROW_DOOR))
        if b == OUTSIDE and a in for_cars:
            wanted = max(wanted, len(numbers) * (CAR_DOOR + 2 * JAMB))
        contacts.append(Adjacency(a, b, least, wanted + JAMB))
    graph: nx.Graph = nx.Graph(list(links))
    for pair in sorted(conditioning.controls.touching):
        graph.add_edge(*pair)
        if nx.is_planar(graph):
            contacts.append(Adjacency(*pair, SHARED_WALL, SHARED_WALL))
    return contacts


def _own_needs(
    conditioning: Conditioning, room: int, room_type: RoomType, area: float, is_lit: bool, holds_car: bool
) -> RoomNeeds:
    controls = conditioning.controls
    is_set = room in controls.areas
    is_corridor = room_type.base == CORRIDOR
    least_width = max(controls.min_widths.get(room, 0), MIN_PASSAGE)
    width = min(max(room_type.min_width, CORRIDOR_WIDTH * is_corridor), WIDTH_SHARE * sqrt(area))
    length = CAR_LENGTH if holds_car else 0
    if room_type.base == STAIRS:
        stairwell = controls.stairwells.get(room)
        width, length = (stairwell and stairwell.size) or usual_size([])
        area = area if is_set else prod((width, length))
    width = max(width, least_width)
    return RoomNeeds(
        area=area if is_set else max(area, width**2),
        is_set=is_set,
        comfortable=(room_type.area[0], room_type.area[1] or float("inf")),
        least_width=least_width,
        width=width,
        length=max(length, width),
        frontage=width if is_corridor else max(width, FRONTAGE_SHARE * sqrt(area)),
        aspect=room_type.max_aspect or USUAL_ASPECT,
        is_corridor=is_corridor,
        is_stairwell=room in controls.stairwells,
        is_whole=room in controls.columns or controls.corners.get(room) == 4,
        is_open_air=room_type.open_air,
        holds_car=holds_car,
        wants_facade=is_lit or room_type.needs_outside or room in controls.stairwells,
        must_have_facade=room_type.needs_outside,
    )


def _grown(needs: RoomNeeds, growth: float) -> RoomNeeds:
    if needs.is_set:
        return needs
    width, length = needs.width + growth, needs.length + growth
    return needs._replace(width=width, length=length, area=width * length)


def _as_hub(needs: RoomNeeds, frontage: float) -> RoomNeeds:
    if needs.is_set or needs.is_stairwell:
        return needs
    area = needs.width * CORRIDOR_FRONTAGE * frontage if needs.is_corridor else (HUB_FRONTAGE * frontage) ** 2
    return needs._replace(area=max(needs.area, min(area, NEAR_LIMIT * needs.comfortable[1])))
