"""Plans laid out by rule, without the model."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from model_server.corpus.diagrams import any_planar
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.frame import Frame
from model_server.floorplan.plan import Source
from model_server.pipeline.documents import PlanWriter
from model_server.pipeline.fallback import fallback_buildings
from model_server.pipeline.fallback.lines import Lines
from model_server.pipeline.stacking import Stack
from tests.server.checks import assert_valid, shapes_of

SEEDS = st.integers(0, 10**6)


def plans_by_rule(diagram, seed=0, count=1):
    buildings = fallback_buildings(Stack(checked(diagram)), count, np.random.default_rng(seed), lambda: None)
    plans = [PlanWriter(diagram, Source(), Frame()).buildable_plan(building) for building in buildings]
    for plan in plans:
        assert_valid(plan, diagram)
    return plans


def around(hub, others, **keys):
    """A diagram of rooms that all open into one."""
    rooms = [{"id": "hub", **hub}, *({"id": f"r{k}", **room} for k, room in enumerate(others))]
    return Diagram(rooms=rooms, doors=[["outside", "hub"], *(["hub", room["id"]] for room in rooms[1:])], **keys)


def every_door(rng, rooms):
    """A diagram to which no door can be added: each room lies in a triangle of earlier ones."""
    doors = [("outside", "0"), ("outside", "1"), ("0", "1")]
    triangles = [("outside", "0", "1")] * 2
    for room in map(str, range(2, rooms)):
        a, b, c = triangles.pop(rng.randrange(len(triangles)))
        triangles += [(a, b, room), (b, c, room), (a, c, room)]
        doors += [(a, room), (b, room), (c, room)]
    return Diagram(rooms=[{"id": str(room), "type": "room"} for room in range(rooms)], doors=doors)


def with_stairwells(rng, wells):
    """Two to four storeys of corridors. The first stairwell joins them all, and each other one some of them."""
    lowest = rng.choice((0, 0, -1))
    levels = range(lowest, lowest + rng.randint(2, 4))
    rooms, doors = [], [["outside", "hall0_0"]]

    def add(name, kind, level, host):
        rooms.append({"id": name, "type": kind, "storey": level})
        doors.extend([[host, name]] if host else [])

    halls = {level: [f"hall{level}_{k}" for k in range(rng.randint(1, wells))] for level in levels}
    for level in levels:
        for host, hall in pairwise([None, *halls[level]]):
            add(hall, "corridor", level, host)
        for k in range(rng.randint(3, 9)):
            kind = rng.choice(("bedroom", "study", "room", "bathroom", "kitchen"))
            add(f"room{level}_{k}", kind, level, rng.choice(halls[level]))
    for well in range(wells):
        low, high = sorted(rng.sample(levels, 2)) if well else (levels[0], levels[-1])
        for level in range(low, high + 1):
            add(f"stairs{well}_{level}", "stairs", level, rng.choice(halls[level]))
            if level == 0 and rng.random() < 0.2:
                doors.append(["outside", f"stairs{well}_0"])
            if level > low:
                doors.append({"between": [f"stairs{well}_{level - 1}", f"stairs{well}_{level}"], "kind": "stairs"})
    return Diagram(rooms=rooms, doors=doors)


def stacked(lower, upper):
    """Two diagrams as the storeys of one, in which the first room of each is a stairwell."""
    rooms, doors = [], []
    for level, part in enumerate([lower, upper]):
        ids = {room.id: f"{level}_{k}" for k, room in enumerate(part.rooms)} | {"outside": "outside"}
        kinds = ["stairs", *(room.type for room in part.rooms[1:])]
        rooms += [{"id": f"{level}_{k}", "type": kind, "storey": level} for k, kind in enumerate(kinds)]
        doors += [
            [ids[end] for end in door.between] for door in part.doors if not level or "outside" not in door.between
        ]
    return Diagram(rooms=rooms, doors=[*doors, {"between": ["0_0", "1_0"], "kind": "stairs"}])


def sides(shape):
    west, south, east, north = shape.bounds
    return sorted((east - west, north - south))


@given(SEEDS, st.integers(1, 20))
@settings(max_examples=4)
def test_any_planar_diagram_fills_a_rectangle(seed, rooms):
    (plan,) = plans_by_rule(any_planar(Random(seed), rooms), seed)
    whole = shapely.union_all(list(shapes_of(plan).values()))
    assert whole.area == pytest.approx(whole.envelope.area)


@pytest.mark.parametrize("rooms", [3, 12, 60])
def test_a_diagram_with_every_possible_door_gets_a_plan(rooms):
    assert plans_by_rule(every_door(Random(rooms), rooms))


@given(SEEDS)
@settings(max_examples=3)
def test_a_corridor_of_bedrooms_is_comfortable(seed):
    (plan,) = plans_by_rule(around({"type": "corridor"}, [{"type": "bedroom"}] * 12), seed)
    corridor, *bedrooms = shapes_of(plan).values()
    assert not plan.report.remarks
    assert corridor.buffer(-1.3, join_style="mitre").is_empty
    assert all(12 < bedroom.area < 20 for bedroom in bedrooms)


@given(SEEDS, st.integers(60, 600), st.lists(st.integers(3, 30), min_size=1, max_size=7))
@settings(max_examples=6)
def test_a_hall_and_its_small_rooms_have_their_areas(seed, hall, areas):
    diagram = around({"type": "room", "area": hall}, [{"type": "room", "area": area} for area in areas])
    (plan,) = plans_by_rule(diagram, seed)
    assert all(long < 3.01 * short for short, long in map(sides, shapes_of(plan).values()))


def test_wide_doors_and_double_doors_get_their_wall():
    diagram = around({"type": "corridor"}, [{"type": "room"}] * 4).as_json()
    diagram["doors"] = [door | {"width": 3.5} for door in diagram["doors"]] + [["hub", "r0"]] * 2
    assert plans_by_rule(Diagram(**diagram))


def test_a_least_width_holds_for_all_of_a_room():
    rooms = [{"type": "bedroom"}] * 8 + [{"type": "study", "min_width": 5}, {"type": "storage", "min_width": 2.5}]
    diagram = around({"type": "corridor", "min_width": 2.8}, rooms)
    shapes = shapes_of(plans_by_rule(diagram)[0])
    for room in (room for room in diagram.rooms if room.min_width):
        core = shapes[room.id].buffer(0.001 - room.min_width / 2, join_style="mitre")
        assert core.geom_type == "Polygon"
        assert core.buffer(room.min_width / 2, join_style="mitre").covers(shapes[room.id])


def test_a_control_that_it_misses_gives_no_plan_or_a_marked_one():
    diagram = around({"type": "room"}, [{"type": "room"}], angled_walls=True)
    assert not plans_by_rule(diagram)
    (building,) = fallback_buildings(Stack(diagram, lenient=True), 1, np.random.default_rng(0), lambda: None)
    assert [miss.control for miss in building[0].misses] == ["angled_walls"]


@given(SEEDS, st.integers(1, 3))
@settings(max_examples=3)
def test_stairwells_keep_a_stairwells_size(seed, wells):
    (plan,) = plans_by_rule(with_stairwells(Random(seed), wells), seed)
    stairs = [shape for name, shape in shapes_of(plan).items() if name.startswith("stairs")]
    assert all(shape.area < 25 and sides(shape)[1] < 9 for shape in stairs)


def test_a_stairwell_may_be_the_hub_of_dense_storeys():
    rng = Random(0)
    assert plans_by_rule(stacked(every_door(rng, 7), every_door(rng, 5)))


def test_a_courtyard_stays_open_to_the_sky():
    lower = around({"type": "room"}, [{"type": "courtyard"}, {"type": "kitchen"}, {"type": "room"}])
    shapes = shapes_of(plans_by_rule(stacked(lower, around({"type": "room"}, [{"type": "bedroom"}] * 2)))[0])
    upstairs = shapely.union_all([shape for name, shape in shapes.items() if name.startswith("1_")])
    assert shapes["0_1"].intersection(upstairs).area < 0.1 * shapes["0_1"].area


@given(SEEDS, st.floats(8, 16), st.floats(8, 12))
@settings(max_examples=4)
def test_a_rectangular_footprint_is_filled(seed, width, depth):
    footprint = np.array([(0, 0), (width, 0), (width, depth), (0, depth)]).round(2) + np.array([31.07, -5.5])
    rooms = [{"type": "bedroom", "area": 12}, {"type": "bedroom"}, {"type": "kitchen"}, {"type": "bathroom"}]
    assert plans_by_rule(around({"type": "living_room"}, rooms, footprint=footprint.tolist()), seed)


def test_a_seed_gives_the_same_plans_and_they_differ():
    diagram = around({"type": "living_room"}, [{"type": kind} for kind in ("bedroom", "kitchen", "study", "bathroom")])
    first, second = plans_by_rule(diagram, count=2)
    assert plans_by_rule(diagram, count=2) == [first, second]
    assert first.rooms != second.rooms


def test_gaps_that_contradict_each_other_are_found():
    lines = Lines()
    west, middle, east = (lines.add(0) for _ in range(3))
    lines.gaps += [(west, middle, 2), (middle, east, 3)]
    assert lines.pushed(lines.at).tolist() == [0, 2, 5]
    lines.fix((west, east), 4.9)
    assert lines.pushed(lines.at) is None
