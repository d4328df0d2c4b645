from itertools import combinations, islice
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from shapely import LineString, Polygon

from model_server.data import programmes
from model_server.data.diagrams import unseen_diagrams
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.floorplan.svg import draw_plan
from model_server.orders import Order

UNSEEN = list(
    islice(unseen_diagrams(programmes.open_flat, programmes.hall_flat, programmes.house, programmes.level), 8)
)


@pytest.fixture
def plans_for(generator):
    return lambda diagram, **order: generator.generate(Order(diagram=Diagram.model_validate(diagram), **order)).plans


def shapes_of(plan):
    return {room.id: Polygon(room.polygon) for room in plan.rooms}


@pytest.mark.parametrize("diagram", UNSEEN, ids=lambda diagram: diagram.name)
def test_plans_tile_an_outline_with_every_opening_in_its_wall(plans_for, diagram):
    plans = plans_for(diagram, count=2)
    assert len(plans) == 2
    for plan in plans:
        shapes = shapes_of(plan)
        whole = shapely.union_all([*shapes.values()])
        indoors = shapely.union_all([shapes[room.id] for room in plan.rooms if not ROOM_TYPES[room.type].open_air])
        assert Polygon(whole.exterior).area == pytest.approx(sum(shape.area for shape in shapes.values()))
        assert all(shape.exterior.is_ccw for shape in shapes.values())
        assert [door.between for door in plan.doors] == [door.between for door in diagram.doors]
        openings = [(door.segment, [shapes.get(end, whole) for end in door.between]) for door in plan.doors]
        openings += [(window.segment, [shapes[window.room], indoors]) for window in plan.windows]
        for segment, sides in openings:
            assert all(side.boundary.buffer(1e-5).covers(LineString(segment)) for side in sides)
        assert all(LineString(a).distance(LineString(b)) > 0.09 for (a, _), (b, _) in combinations(openings, 2))


def test_the_shipped_model_follows_diagrams_unaided(plans_for):
    found = [plan.connections for diagram in UNSEEN for plan in plans_for(diagram, raw=True)]
    assert np.mean([len(joins.missing) + len(joins.extra) for joins in found]) < 1.0


def test_the_seed_decides(plans_for, flat):
    first = plans_for(flat, seed=5)
    assert first == plans_for(flat, seed=5)
    assert first[0].rooms != plans_for(flat, seed=6)[0].rooms


def test_a_raw_plan_is_the_sample_and_a_trace_ends_in_it(plans_for, flat):
    (plan,) = plans_for(flat, count=1, raw=True, trace=True)
    assert {room.id: room.polygon for room in plan.rooms} == plan.source.sample == plan.source.trace[-1].rooms
    assert plan.source.trace[0].rooms != plan.source.sample
    assert "unrepaired" in draw_plan(plan)


def test_labels_tags_and_areas_reach_the_plan(plans_for, dungeon):
    (plan,) = plans_for(dungeon, count=1)
    assert (plan.rooms[6].label, plan.rooms[6].tags, plan.doors[-1].tags) == ("King's tomb", ["boss"], ["secret"])
    assert "tomb" not in {window.room for window in plan.windows}
    assert shapes_of(plan)["nave"].area == pytest.approx(40, rel=0.1)


def test_an_odd_corner_count_is_met(plans_for, flat):
    flat["rooms"][4]["corners"] = 5
    assert len(plans_for(flat, count=1)[0].rooms[4].polygon) == 5


@pytest.mark.parametrize("kind", ["room", "balcony"])
def test_one_room_and_no_door(plans_for, kind):
    (plan,) = plans_for({"rooms": [{"id": "only", "type": kind}]}, count=1)
    assert "only" in draw_plan(plan)


def test_a_control_that_cannot_be_met_gives_no_plan_and_is_named(generator):
    rooms = [{"id": "a", "type": "room", "polygon": [[0, 0], [4, 0], [4, 4], [0, 4]], "area": 40}]
    outcome = generator.generate(Order(diagram=Diagram.model_validate({"rooms": rooms}), count=1))
    assert outcome.plans == []
    assert "Loosen 'area' on room 'a'" in outcome.message


def test_the_drawing_names_rooms_as_text(plans_for, flat):
    flat["rooms"][1]["label"] = label = '<script>&"居間'
    (plan,) = plans_for(flat, count=1)
    texts = [node.text for node in ElementTree.fromstring(draw_plan(plan)).findall(".//{*}text")]
    assert {label, "kitchen", "5 m", f"{shapes_of(plan)['kitchen'].area:.1f} m²"} <= set(texts)
