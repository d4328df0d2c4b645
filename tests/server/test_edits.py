import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model_server.floorplan.reading import Refusal
from model_server.pipeline.edits import Edit, edited
from tests.server.checks import assert_valid, shapes_of
from tests.server.conftest import EXAMPLES
from tests.server.outlines import footprint

PLAN = {
    "rooms": [
        {"id": "a", "type": "room", "polygon": [[0, 0], [4, 0], [4, 6], [0, 6]]},
        {"id": "b", "type": "room", "polygon": [[4, 0], [8, 0], [8, 3], [4, 3]]},
        {"id": "c", "type": "room", "polygon": [[4, 3], [8, 3], [8, 6], [4, 6]]},
    ],
    "doors": [
        {"between": ["a", "b"], "segment": [[4, 1], [4, 1.9]]},
        {"between": ["a", "c"], "segment": [[4, 4], [4, 4.9]]},
    ],
}


def drag(what, grab, to, plan=PLAN):
    return edited(Edit(plan=plan, what=what, grab=grab, to=to))


def areas(plan):
    return [round(shape.area, 3) for shape in shapes_of(plan).values()]


def test_a_wall_moves_from_end_to_end_with_its_doors():
    plan = drag("wall", (4, 0.5), (5, 0.7))
    assert areas(plan) == [30, 9, 9]
    assert [sorted(door.segment) for door in plan.doors] == [[(5, 1), (5, 1.9)], [(5, 4), (5, 4.9)]]
    assert plan.source.edited


def test_a_wall_stops_before_a_room_is_too_narrow():
    assert 3 <= areas(drag("wall", (4, 0.5), (9, 0.5)))[1] < 4


def test_a_door_slides_to_the_end_of_its_wall_and_keeps_its_width():
    assert sorted(drag("door", (4, 1.5), (3, 9)).doors[0].segment) == [(4, 1.95), (4, 2.85)]


def test_a_lock_holds_a_wall_and_is_named():
    rooms = [PLAN["rooms"][0], {"id": "b", "type": "room"}, {"id": "c", "type": "room"}]
    with pytest.raises(Refusal, match="'polygon' on room 'a'"):
        drag("wall", (4, 0.5), (5, 0.5), PLAN | {"diagram": {"rooms": rooms, "doors": [["a", "b"], ["a", "c"]]}})


@pytest.fixture(scope="module")
def generated(plans_for):
    flat = json.loads((EXAMPLES / "flat.json").read_bytes())
    turned = [[0, 0], [9.6, 7.2], [4.2, 14.4], [-5.4, 7.2]]
    extras = [{}, {"angled_walls": True}, {"footprint": turned}, {"footprint": footprint("polygon", 1)}]
    return [plans_for(flat | extra, count=1)[0] for extra in extras]


@given(st.integers(0, 3), st.lists(st.tuples(st.sampled_from(["wall", "door"]), st.integers(0, 10**6)), max_size=4))
def test_any_series_of_edits_leaves_a_valid_plan(generated, which, edits):
    plan = generated[which]
    for what, seed in edits:
        rng = np.random.default_rng(seed)
        grab = np.mean(plan.rooms[rng.integers(len(plan.rooms))].polygon[:2], 0)
        try:
            plan = drag(what, grab.tolist(), (grab + rng.normal(0, 1.5, 2)).tolist(), plan.as_json())
        except Refusal as refusal:
            assert "cannot move" in str(refusal)
    assert_valid(plan, plan.diagram)


def test_an_inner_wall_that_ends_on_a_slant_slides_along_it():
    rooms = [
        {"id": "a", "type": "room", "polygon": [[0, 0], [4, 0], [4, 7], [0, 6]]},
        {"id": "b", "type": "room", "polygon": [[4, 0], [8, 0], [8, 8], [4, 7]]},
    ]
    bare = [{"id": name, "type": "room"} for name in "ab"]
    diagram = {"rooms": bare, "doors": [["a", "b"]], "footprint": [[0, 0], [8, 0], [8, 8], [0, 6]]}
    plan = drag("wall", (4, 3), (5, 3), {"rooms": rooms, "doors": PLAN["doors"][:1], "diagram": diagram})
    assert sorted(plan.rooms[0].polygon) == [(0, 0), (0, 6), (5, 0), (5, 7.25)]
