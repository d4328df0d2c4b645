from itertools import islice
from xml.etree import ElementTree

import numpy as np
import pytest

from model_server.corpus import programmes
from model_server.corpus.diagrams import random_diagrams
from model_server.floorplan.svg import draw_plan
from model_server.pipeline import storey_search
from model_server.repair.repairing import RepairFailure
from tests.server.checks import shapes_of

UNSEEN = list(
    islice(random_diagrams(programmes.open_flat, programmes.hall_flat, programmes.house, programmes.level), 8)
)


@pytest.mark.parametrize("diagram", UNSEEN, ids=lambda diagram: diagram.name)
def test_the_model_draws_valid_plans(plans_for, diagram):
    assert [plan.source.method for plan in plans_for(diagram, count=2)] == ["model"] * 2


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


def test_a_plan_says_how_many_patches_were_redrawn(plans_for, flat, monkeypatch):
    assert plans_for(flat, count=1)[0].source.patches == 0
    monkeypatch.setattr(storey_search, "SMALL", 0)  # as on a large storey, a sample that fails is inpainted
    failures, repair = iter([RepairFailure("shape")] * 2), storey_search.repair
    monkeypatch.setattr(storey_search, "repair", lambda *asked: next(failures, None) or repair(*asked))
    plans = plans_for(flat, trace=True)
    whole = min(len(plan.source.trace) - plan.source.patches for plan in plans)
    assert max(plan.source.patches for plan in plans) > 0
    assert [len(plan.source.trace) - whole for plan in plans] == [plan.source.patches for plan in plans]


def test_a_plan_remarks_on_a_door_listed_both_ways(plans_for, flat):
    flat["doors"].append(["living", "hall"])
    (plan,) = plans_for(flat, count=1)
    assert [(remark.room, remark.kind) for remark in plan.report.remarks] == [(None, "twice")]


def test_labels_tags_and_areas_reach_the_plan(plans_for, dungeon):
    (plan,) = plans_for(dungeon, count=1)
    assert (plan.rooms[6].label, plan.rooms[6].tags, plan.doors[-1].tags) == ("King's tomb", ["boss"], ["secret"])
    assert "tomb" not in {window.room for window in plan.windows}
    assert shapes_of(plan)["nave"].area == pytest.approx(40, rel=0.1)


@pytest.mark.parametrize("kind", ["room", "balcony"])
def test_one_room_and_no_door(plans_for, kind):
    (plan,) = plans_for({"rooms": [{"id": "only", "type": kind}]}, count=1)
    assert "only" in draw_plan(plan)


def test_the_drawing_names_rooms_as_text(plans_for, flat):
    flat["rooms"][1]["label"] = label = '<script>&"居間'
    (plan,) = plans_for(flat, count=1)
    texts = [node.text for node in ElementTree.fromstring(draw_plan(plan)).findall(".//{*}text")]
    assert {label, "kitchen", "5 m", f"{shapes_of(plan)['kitchen'].area:.1f} m²"} <= set(texts)
