"""A building's windows, composed façade by façade through all its storeys."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np

from housediffusion_blender.catalog.room_types import ROOM_TYPES, RoomType
from model_server.floorplan.geometry import TOLERANCE, Wall
from model_server.floorplan.layout import OUTSIDE
from model_server.pipeline.bays import BLANK_WALL, MODULE, USUAL_WIDTH, Glazing, Stretch, Tier, compose, light_last
from model_server.repair.ranking import Building, Candidate
from model_server.repair.windows import NARROWEST, is_slanted, pier, rooms_with_windows, window_walls

LINE_STEP = 0.005  # walls whose directions and places round to the same multiples of it lie in one line
OFF_LATTICE = 0.2  # of a step; keeps round coordinates from falling between two

Line = tuple[int, int, int]
RoomKey = tuple[int, int]  # a storey, and the number of a room on it


class PlacedWindow(NamedTuple):
    level: int
    room: RoomKey  # on a lower storey, if the room rises above all that are drawn
    segment: np.ndarray


class _Span(NamedTuple):
    """A wall, as a part of its line."""

    line: Line
    low: float
    high: float


class _Site(NamedTuple):
    """Where a room could have a window."""

    span: _Span
    room: RoomKey
    wall: Wall
    is_on_terrace: bool
    is_void: bool  # in the upper part of a tall room


class _Shell(NamedTuple):
    """The outer walls of one storey."""

    level: int
    sites: list[_Site]  # in the order of their places
    walls: list[_Span]
    doors: list[_Span]


def composed_windows(building: Building, crowns: Mapping[RoomKey, Iterable[int]]) -> list[PlacedWindow]:
    """`crowns` names the storeys that tall rooms reach above the building's top one."""
    shells = [_shell(level, building[level]) for level in sorted(building) if level >= 0]
    shells += _crown_shells(building, crowns)
    runs = [list(run) for _, run in groupby(shells, lambda shell: _look(shell, building))]
    stretches = [_stretches(run[0], building) for run in runs]
    front = _front_line(building)
    for line, low, high in sorted(_facades(runs), key=lambda span: (span.line != front, span.low - span.high)):
        tiers = [_tier(run, own, _Span(line, low, high)) for run, own in zip(runs, stretches, strict=True)]
        if any(tier.stretches for tier in tiers):
            compose(tiers, low, high, line == front)
    _light_dark_rooms([run[0] for run in runs], stretches)
    return [
        PlacedWindow(shell.level, site.room, site.wall.at(*(axis - site.span.low + np.array([-width, width]) / 2)))
        for run, own in zip(runs, stretches, strict=True)
        for shell in run
        for site, stretch in zip(shell.sites, own, strict=True)
        for axis, width in stretch.windows
    ]


def _span(wall: Wall) -> _Span:
    (x, y), (dx, dy) = wall.start.tolist(), wall.direction.tolist()
    a, b, c = (round(value / LINE_STEP + OFF_LATTICE) for value in (dx, dy, x * dy - y * dx))
    low = x * dx + y * dy
    return _Span((a, b, c), low, low + wall.length)


def _door_span(segment: np.ndarray) -> _Span:
    width = float(np.hypot(*(segment[1] - segment[0])))
    return _span(Wall(segment[0], (segment[1] - segment[0]) / width, width))


def _shell(level: int, storey: Candidate) -> _Shell:
    tiling, conditioning = storey.tiling, storey.conditioning
    indoors = conditioning.indoors()
    open_air = [room for room in range(len(conditioning.types)) if room not in indoors]
    doors = defaultdict(list)  # to the open air, each with its room on its left
    for link, segment in zip(conditioning.links, storey.doors, strict=True):
        if link.b == OUTSIDE or link.b in open_air:
            doors[link.a].append(segment)
        elif link.a in open_air:
            doors[link.b].append(segment[::-1])
    sites = []
    for room in rooms_with_windows(conditioning):
        terraces = {_span(wall).line for wall in tiling.between(room, *open_air)}
        for wall in window_walls(tiling, doors[room], conditioning, room):
            span = _span(wall)
            sites.append(_Site(span, (level, room), wall, span.line in terraces, room in conditioning.controls.voids))
    return _Shell(
        level,
        sorted(sites, key=lambda site: site.span),
        sorted(_span(wall) for room in indoors for wall in tiling.between(room, OUTSIDE, *open_air)),
        sorted(_door_span(segment) for room in indoors for segment in doors[room]),
    )


def _crown_shells(building: Building, crowns: Mapping[RoomKey, Iterable[int]]) -> list[_Shell]:
    """Above the top storey, tall rooms go on with the outer walls that they have there."""
    sites: dict[int, list[_Site]] = defaultdict(list)
    for (level, room), levels in crowns.items():
        storey = building[level]
        if room in rooms_with_windows(storey.conditioning):
            walls = window_walls(storey.tiling, (), storey.conditioning, room)
            for crown in levels:
                sites[crown] += [_Site(_span(wall), (level, room), wall, False, True) for wall in walls]
    ordered = {level: sorted(own, key=lambda site: site.span) for level, own in sorted(sites.items())}
    return [_Shell(level, own, [site.span for site in own], []) for level, own in ordered.items()]


def _look(shell: _Shell, building: Building) -> object:
    """Equal for storeys that get the same windows."""
    types = [building[level].conditioning.types[room] for level, room in (site.room for site in shell.sites)]
    return [site.span for site in shell.sites], types, shell.doors


def _stretches(shell: _Shell, building: Building) -> list[Stretch]:
    """One for each site."""
    glazings: dict[RoomKey, Glazing] = {}
    for level, rooms in groupby(sorted({site.room for site in shell.sites}), lambda key: key[0]):
        storey = building[level]
        types = storey.conditioning.room_types()
        for key in rooms:
            longest = max(site.wall.length for site in shell.sites if site.room == key)
            glazings[key] = _glazing(types[key[1]], storey.tiling.shapes[key[1]].area, longest)
    return [
        Stretch(site.span.low + pier(site.wall), site.span.high - pier(site.wall), glazings[site.room])
        for site in shell.sites
    ]


def _glazing(room_type: RoomType, area: float, longest_wall: float) -> Glazing:
    shipped = ROOM_TYPES.get(room_type.name) or ROOM_TYPES[room_type.base]
    is_exact = room_type.window_width != shipped.window_width
    width = room_type.window_width if is_exact else round(room_type.window_width / MODULE) * MODULE
    may_widen = room_type.window_height >= 1
    if may_widen and not is_exact and longest_wall >= BLANK_WALL:  # a slit would be lost in it
        width = max(width, USUAL_WIDTH)
    count = max(round(area / room_type.area_per_window), 1)
    return Glazing(max(width, NARROWEST), count, room_type.needs_daylight, is_exact, may_widen)


def _front_line(building: Building) -> Line | None:
    ground = building[0]
    doors = ground.conditioning.controls.front_doors
    return _door_span(ground.doors[min(doors)]).line if doors else None


def _facades(runs: list[list[_Shell]]) -> list[_Span]:
    """The unbroken lengths of outer wall, whichever storeys they belong to."""
    facades: list[_Span] = []
    for span in sorted(span for run in runs for span in run[0].walls):
        if facades and facades[-1].line == span.line and span.low <= facades[-1].high + TOLERANCE:
            facades[-1] = facades[-1]._replace(high=max(facades[-1].high, span.high))
        else:
            facades.append(span)
    return facades


def _tier(run: list[_Shell], stretches: list[Stretch], facade: _Span) -> Tier:
    def is_on(span: _Span) -> bool:
        return span.line == facade.line and facade.low < (span.low + span.high) / 2 < facade.high

    shell = run[0]
    own = [(site, stretch) for site, stretch in zip(shell.sites, stretches, strict=True) if is_on(site.span)]
    # Like storeys must all have the windows that the highest can have.
    may_be_blank = len(run) == 1 or all(site.is_void for site, _ in own)
    return Tier(
        [stretch for _, stretch in own],
        [(span.low, span.high) for span in shell.walls if is_on(span)],
        [(span.low + span.high) / 2 for span in shell.doors if is_on(span)],
        len(run),
        is_raised=shell.level > 0 and may_be_blank and not any(site.is_on_terrace for site, _ in own),
    )


def _light_dark_rooms(shells: list[_Shell], stretches: list[list[Stretch]]) -> None:
    """A room that has no window yet gets one in its longest stretch. The upper part of a tall room does without.

    The facets of a curve are too short for a rhythm, and their windows narrow, so a room gets more of those.
    """
    axes: dict[Line, list[float]] = defaultdict(list)
    for shell, own in zip(shells, stretches, strict=True):
        for site, stretch in zip(shell.sites, own, strict=True):
            axes[site.span.line] += [axis for axis, _ in stretch.windows]
    for shell, own in zip(shells, stretches, strict=True):
        for site, stretch in sorted(zip(shell.sites, own, strict=True), key=lambda pair: -pair[0].wall.length):
            is_facet = stretch.space_at((stretch.low + stretch.high) / 2) < USUAL_WIDTH and is_slanted(site.wall)
            wanted = stretch.glazing.count + 1 if is_facet and stretch.glazing.width >= USUAL_WIDTH else 1
            if stretch.glazing.has < wanted and not (stretch.windows or site.is_void):
                light_last(stretch, axes[site.span.line])
