"""A diagram as a stack of storeys: the order to draw them in, which repeat, and what each must carry."""

import copy

import networkx as nx
import shapely

from housediffusion_blender.plan.stairs.rule import holds_stair
from model_server.floorplan.diagram import Diagram, Room
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import TOLERANCE, as_complex, as_points, offset
from model_server.floorplan.layout import OUTSIDE, Conditioning, Load
from model_server.floorplan.loads import bearing_floor
from model_server.pipeline.repeats import Column, find_repeats, repeated
from model_server.pipeline.stairwells import (
    has_way_back,
    set_up_stairwell,
    share_contacts,
    share_controls,
    with_drawn_columns,
)
from model_server.pipeline.storey_areas import AreaRange, range_of, under
from model_server.repair.ranking import Building, Candidate

HIGH_CEILING = 3.6  # metres; nothing is put over a room that asks for more, if the other rooms can carry it
OWN_FRAME = Frame()


class Stack:
    """The storeys of a diagram in a frame, in the order of drawing. Each after the first is next to one before it."""

    def __init__(self, diagram: Diagram, lenient: bool = False, frame: Frame = OWN_FRAME) -> None:
        diagram = frame.turn(diagram)
        self.parts = diagram.storeys()
        self.conditionings = {level: _in_frame(part, frame, lenient) for level, part in self.parts.items()}
        numbers = {(room.id, level): k for level, part in self.parts.items() for k, room in enumerate(part.rooms)}
        stairwells = diagram.stairwells()
        self.wells = [{room.storey: numbers[room.id, room.storey] for room in well} for well in stairwells]
        tall_rooms = [
            {level: numbers[room.id, level] for level in (room.storey, *room.upper_storeys) if level in self.parts}
            for room in diagram.rooms
            if room.storey + 1 in self.parts and room.upper_storeys
        ]
        self.columns: list[Column] = [*self.wells, *tall_rooms]
        for column in self.columns:
            share_controls(column, self.conditionings)
        share_contacts(self.columns, self.conditionings)

        first = max(self.conditionings, key=lambda level: (self.conditionings[level].controls.placed, -abs(level)))
        self.levels = sorted(self.conditionings, key=lambda level: (abs(level - first), -level))
        forms = [next((room.stair for room in rooms if room.stair), None) for rooms in stairwells]
        wells = list(zip(self.wells, forms, strict=True))
        one_way = {level for well, form in wells if not has_way_back(well, form, self.conditionings) for level in well}
        alike = {level: self.conditionings[level] for level in self.levels if level not in one_way}
        self.repeats = find_repeats(alike, self.columns)
        originals = {level: self.original(level) for level in self.levels}
        for well, form in wells:
            set_up_stairwell(well, form, self.conditionings, originals)
        self.areas: dict[int, AreaRange] = {}  # of each storey's outline
        self.bearing: dict[int, AreaRange] = {}  # and of the part that the next one stands on
        for level in sorted(self.levels, reverse=True):
            self._plan_areas(level)

    @property
    def different_storeys(self) -> int:
        """How many have to be drawn."""
        return len(self.levels) - len(self.repeats)

    def original(self, level: int) -> int:
        """The storey whose plan a storey has, which may be itself."""
        return self.repeats[level].original if level in self.repeats else level

    def conditioning(self, level: int, drawn: Building) -> Conditioning:
        """A storey's conditioning, with the stairs and tall rooms that other storeys have settled."""
        return with_drawn_columns(self.conditionings[level], level, self.columns, drawn)

    def lenient(self) -> "Stack":
        """A copy whose storeys may miss their controls."""
        other = copy.copy(self)
        other.conditionings = {level: one.with_controls(lenient=True) for level, one in self.conditionings.items()}
        return other

    @property
    def may_turn(self) -> bool:
        """Whether nothing but the ground storey's front doors says which way the building faces."""
        controls = [conditioning.controls for conditioning in self.conditionings.values()]
        ground = self.conditionings[0].controls
        has_upper_front = any(one.front is not None and one.front_doors for one in controls if one is not ground)
        return not (has_upper_front or any(one.placed or one.sketch for one in controls))

    def free_front(self) -> None:
        """Let the front be any side, since the finished plan can be turned."""
        ground = self.conditionings[0].controls
        ground.any_front = ground.front is not None and len(ground.front_doors) > 1
        for conditioning in self.conditionings.values():
            conditioning.controls.front = None

    def repetition(self, level: int, drawn: Building) -> Candidate | None:
        """A storey as the one that it repeats, if that is drawn and also fits here."""
        if level not in self.repeats:
            return None
        repeat = self.repeats[level]
        storey = repeated(drawn[repeat.original], repeat, self.conditionings[level])
        beside = level - 1 if level - 1 in drawn else level + 1
        if drawn[beside].tiling.whole is storey.tiling.whole:
            return storey
        lower, upper = (drawn[beside], storey) if beside < level else (storey, drawn[beside])
        stands = max(level, beside) <= 0 or _stands_on(upper, lower)
        return storey if stands and _holds_stairs(storey, self.conditioning(level, drawn)) else None

    def _plan_areas(self, level: int) -> None:
        """Those of the storeys above are planned already."""
        conditioning = self.conditionings[level]
        rooms = list(range(len(conditioning.types)))
        bearers = conditioning.indoors()
        if level >= 0 and level + 1 in self.parts:
            above = self.areas[level + 1]
            is_repeated = self.original(level + 1) == self.original(level)
            high = set() if is_repeated else self._high_rooms(level)
            rest = [room for room in bearers if room not in high]
            spared = high if range_of(conditioning, rest).most >= above.least else set()
            bearers = [room for room in bearers if room not in spared]
            if is_repeated:
                above = self.bearing[level + 1]
                conditioning.controls.load = self._handed_down(level)
            else:
                conditioning.controls.load = self._load(level, spared)
            self.bearing[level] = under(range_of(conditioning, bearers), above)
        else:
            self.bearing[level] = range_of(conditioning, bearers)
        others = range_of(conditioning, [room for room in rooms if room not in bearers])
        self.areas[level] = AreaRange(*map(sum, zip(self.bearing[level], others, strict=True)))

    def _high_rooms(self, level: int) -> set[int]:
        rising = self._rising(level)
        return {k for k, room in enumerate(self.parts[level].rooms) if _is_high(room) and k not in rising}

    def _rising(self, level: int) -> dict[int, int]:
        """The rooms that go on upwards, each with its number on the storey above."""
        return {column[level]: column[level + 1] for column in self.columns if level in column and level + 1 in column}

    def _load(self, level: int, spared: set[int]) -> Load:
        rising = self._rising(level)
        above = [self.conditionings[other] for other in self.levels if other > level]
        pins = [shapely.Point(pin) for storey in above for pin in storey.controls.pins.values()]
        locks = [shapely.Polygon(loop) for storey in above for loop in storey.controls.locks.values()]
        groups = room_groups(self.conditionings[level + 1], set(rising.values()))
        return Load(self.areas[level + 1].least, frozenset(rising), groups, [*pins, *locks], frozenset(spared))

    def _handed_down(self, level: int) -> Load | None:
        """The load of the storey above, which has this one's plan."""
        if not (load := self.conditionings[level + 1].controls.load):
            return None
        rising = frozenset(room for room, twin in self._rising(level).items() if twin in load.rising)
        return load._replace(rising=rising, spared=frozenset())


def room_groups(conditioning: Conditioning, fixed: set[int]) -> int:
    """Into how many groups a storey's rooms fall, if no way leads through some of them."""
    graph: nx.Graph = nx.empty_graph(len(conditioning.types))
    graph.add_edges_from(link.ends for link in conditioning.links)
    graph.remove_nodes_from([OUTSIDE, *fixed])
    return nx.number_connected_components(graph)


def _in_frame(part: Diagram, frame: Frame, lenient: bool) -> Conditioning:
    conditioning = part.conditioning()
    front = conditioning.controls.front
    front = None if front is None else as_points(as_complex(front) / frame.east)
    return conditioning.with_controls(lenient=lenient, front=front, composes=True)


def _is_high(room: Room) -> bool:
    return (room.ceiling_height or 0) > HIGH_CEILING and not room.upper_storeys


def _stands_on(upper: Candidate, lower: Candidate) -> bool:
    floor = offset(bearing_floor(lower.tiling, lower.conditioning), TOLERANCE)
    return bool(shapely.covers(floor, upper.tiling.shapes[upper.conditioning.indoors()]).all())


def _holds_stairs(storey: Candidate, conditioning: Conditioning) -> bool:
    return all(
        holds_stair(storey.tiling.loops[room], well.with_doors(storey.doors[conditioning.ways_out(room)]), well.form)
        for room, well in conditioning.controls.stairwells.items()
    )
