import pytest

from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.frame import Frame
from model_server.floorplan.reading import Refusal
from model_server.pipeline.documents import builders_objection
from model_server.pipeline.requests import Request
from tests.server.outlines import footprint


def house(levels=(0, 1), rooms=2, **stairs):
    """On each storey, some rooms that open straight off the stairs."""
    listed, doors = [], [["outside", "room0_0"]]
    for level in levels:
        listed.append({"id": f"stairs{level}", "type": "stairs", "storey": level, **(stairs if level == 0 else {})})
        for name in (f"room{level}_{number}" for number in range(rooms)):
            listed.append({"id": name, "type": "bedroom", "storey": level})
            doors.append([f"stairs{level}", name])
        if level - 1 in levels:
            doors.append({"between": [f"stairs{level - 1}", f"stairs{level}"], "kind": "stairs"})
    return {"rooms": listed, "doors": doors}


@pytest.mark.parametrize(
    "diagram",
    [
        house(rooms=4),
        house(area=7),
        house(corners=6),
        house(rooms=1, polygon=[[0, 0], [1.3, 0], [1.3, 6], [0, 6]]),
        house(levels=(0, 1, 2)),
        house(rooms=3) | {"footprint": footprint("polygon", 1, 70)},
    ],
    ids=["many doors", "small", "six corners", "locked and narrow", "three storeys", "slanted footprint"],
)
def test_a_stairwell_holds_a_proper_stair(plans_for, diagram):
    (plan,) = plans_for(diagram, count=1)
    assert plan.source.method == "model"
    assert builders_objection(plan) is None


@pytest.mark.parametrize("stairs", [{"area": 4}, {"polygon": [[0, 0], [2, 0], [2, 2], [0, 2]]}])
def test_stairs_that_are_too_small_are_refused_by_name(stairs):
    with pytest.raises(Refusal, match="No stair fits") as caught:
        checked(Diagram(**house(**stairs)))
    assert caught.value.problems[0].rooms == ["stairs0"]


def test_a_plan_that_the_builder_would_not_take_is_held_back(generator, monkeypatch):
    monkeypatch.setattr(Frame, "back", lambda _, points: points * 0.4)  # spoils only the numbers that are written
    outcome = generator.generate(Request(diagram=Diagram(**house()), count=1))
    assert outcome.plans == []
    assert "No stair fits in 'stairs0' and 'stairs1'" in outcome.message


def test_a_basement_has_no_windows_and_is_not_called_dark(plans_for):
    (plan,) = plans_for(house(levels=(-1, 0)), count=1)
    storeys = {room.id: room.storey for room in plan.rooms}
    assert {storeys[window.room] for window in plan.windows} == {0}
    assert "dark" not in {remark.kind for remark in plan.report.remarks}
