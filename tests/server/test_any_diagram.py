import re
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model_server.corpus.diagrams import any_planar, two_storeys
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.frame import Frame
from model_server.floorplan.plan import Source
from model_server.floorplan.reading import Refusal
from model_server.floorplan.svg import draw_plan
from model_server.pipeline.documents import finished_plan
from model_server.pipeline.fallback import fallback_buildings
from model_server.pipeline.requests import Request
from model_server.pipeline.stacking import Stack
from tests.server.checks import assert_valid


def tower(levels, bedrooms=2):
    rooms, doors = [], [["outside", "hall0"]]
    for level in levels:
        names = {f"stairs{level}": "stairs", **{f"bed{level}_{k}": "bedroom" for k in range(bedrooms)}}
        rooms += [
            {"id": name, "type": kind, "storey": level} for name, kind in {f"hall{level}": "corridor", **names}.items()
        ]
        doors += [[f"hall{level}", name] for name in names]
        doors += [{"between": [f"stairs{level}", f"stairs{level - 1}"], "kind": "stairs"}] * (level - 1 in levels)
    return {"rooms": rooms, "doors": doors}


def constructed(diagram, seed):
    (building,) = fallback_buildings(Stack(checked(diagram)), 1, np.random.default_rng(seed), lambda: None)
    return finished_plan(diagram, building, Source(), Frame())


@given(st.integers(0, 10**6), st.integers(1, 30))
@settings(max_examples=5)
def test_every_planar_diagram_gets_a_plan(generator, seed, rooms):
    diagram = checked(any_planar(Random(seed), rooms))
    assert_valid(generator.generate(Request(diagram=diagram, count=1)).plans[0], diagram)


@given(st.integers(0, 10**6), st.integers(1, 30))
@settings(max_examples=6)
def test_the_fallback_is_valid_and_marked(seed, rooms):
    diagram = any_planar(Random(seed), rooms)
    plan = constructed(diagram, seed)
    assert_valid(plan, diagram)
    assert (plan.source.method, plan.source.sample) == ("fallback", None)
    assert "not drawn by the model" in draw_plan(plan)


@pytest.mark.parametrize("diagram", [two_storeys(Random(1)), Diagram(**tower(range(-1, 5)))])
def test_the_fallback_stacks_storeys(diagram):
    assert_valid(constructed(diagram, 0), diagram)


@pytest.mark.parametrize("diagram", [two_storeys(Random(2)), two_storeys(Random(3)), tower(range(-1, 3))])
def test_storeys_stand_on_each_other_around_a_stair(plans_for, diagram):
    (plan,) = plans_for(diagram, count=1)
    assert plan.source.method == "model"
    assert re.search("storeys? 1", draw_plan(plan))


def test_a_room_locked_upstairs_gets_a_ground_storey_under_it(plans_for):
    diagram = tower(range(2))
    diagram["rooms"][-1]["polygon"] = polygon = [(50, 50), (54, 50), (54, 54), (50, 54)]
    assert set(plans_for(diagram, count=1)[0].rooms[-1].polygon) == set(polygon)


def test_raw_samples_hold_every_storey(generator):
    (plan,) = generator.generate(Request(diagram=Diagram(**tower(range(2))), count=1, raw=True)).plans
    assert [door.segment is None for door in plan.doors] == [door.kind == "stairs" for door in plan.doors]
    assert len(plan.connections.made + plan.connections.missing) == len(plan.doors) - 1
    assert "storey 1" in draw_plan(plan)


@pytest.mark.parametrize(
    ("door", "words"),
    [
        (["hall0", "hall1"], "different storeys"),
        ({"between": ["hall0", "stairs1"], "kind": "stairs"}, "two 'stairs' rooms"),
        ({"between": ["stairs0", "stairs2"], "kind": "stairs"}, "consecutive"),
        ({"between": ["stairs0", "stairs1"], "kind": "stairs"}, "one flight up"),
    ],
)
def test_a_bad_link_between_storeys_is_named(door, words):
    diagram = tower(range(3))
    with pytest.raises(Refusal, match=words) as caught:
        checked(Diagram(rooms=diagram["rooms"], doors=[*diagram["doors"], door]))
    assert len(caught.value.problems[0].doors) == 1
