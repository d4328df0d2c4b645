"""Files that version 0.1.0 read or wrote."""

import json
from pathlib import Path

import numpy as np
import pytest

from housediffusion_blender.plan.reading import read_plan
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import BuildablePlan, Plan
from model_server.floorplan.reading import parse
from model_server.floorplan.svg import draw_plan
from model_server.pipeline.edits import Edit, edited

RELEASED = Path(__file__).parents[1] / "released"


def read(model, name):
    return parse(model, (RELEASED / name).read_bytes())


@pytest.mark.parametrize("name", ["plan.json", "plan-with-ladder.json", "plan-raw.json"])
def test_a_plan_opens_whole_and_is_drawn(name):
    plan = read(Plan, name)
    assert plan.as_json() == json.loads((RELEASED / name).read_bytes())
    assert "storey 1" in draw_plan(plan)


def test_a_diagram_opens_whole_and_gets_a_plan_like_its_old_one(plans_for):
    diagram = checked(read(Diagram, "diagram.json"))
    earlier = read(Plan, "plan.json")
    assert diagram == earlier.diagram
    assert len(plans_for(diagram, count=1, like=earlier)) == 1


@pytest.mark.parametrize("name", ["plan.json", "plan-with-ladder.json"])
def test_a_plan_can_be_edited_and_built(name):
    plan = read(BuildablePlan, name)
    start, end = np.array(plan.doors[0].segment)
    moved = [
        edited(Edit(plan=plan, what="door", grab=start.tolist(), to=(start + way * (end - start)).tolist()))
        for way in (1, -1)
    ]
    assert moved[0].doors[0].segment != moved[1].doors[0].segment
    for after in moved:
        assert [room.id for room in read_plan(after.as_json()).rooms] == [room.id for room in plan.rooms]
