import json

import pytest
from shapely import Point

from housediffusion_blender.plan.check import check_plan
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.pipeline.requests import Request
from tests.server.checks import shapes_of


def torn(flat):
    """Two small rooms that a door joins, pinned far apart."""
    for room, x in ((flat["rooms"][0], 0), (flat["rooms"][4], 25)):
        room |= {"at": [x, 0], "pinned": True, "area": 7}
    return flat


def test_the_closest_plans_stand_apart_and_say_what_they_miss(generator, flat):
    diagram = checked(Diagram.model_validate(torn(flat)))
    outcome = generator.generate(Request(diagram=diagram, count=1))
    assert outcome.plans == []
    (plan,) = outcome.closest
    check_plan(plan.as_json())
    shapes = shapes_of(plan)
    missed = {(miss.control, miss.room): miss.by for miss in plan.misses}
    expected = {}
    for room in (room for room in diagram.rooms if room.pinned):
        if (distance := shapes[room.id].distance(Point(room.at))) > 0.001:
            expected["pinned", room.id] = distance
        if (error := abs(shapes[room.id].area - room.area)) >= 0.7:
            expected["area", room.id] = error
    assert missed == pytest.approx(expected, abs=0.001)
    assert plan.misses[0].message in outcome.message


def test_the_command_writes_them_only_when_asked(command, flat, tmp_path):
    (tmp_path / "torn.json").write_text(json.dumps(torn(flat)))
    plain = command("generate", "torn.json", "--count", "1")
    assert (plain.returncode, plain.stdout) == (1, "")
    assert "--closest" in plain.stderr
    asked = command("generate", "torn.json", "--count", "1", "--closest")
    assert asked.returncode == 1
    written = sorted(path.name for path in (tmp_path / "out").glob("torn*"))
    assert written == ["torn-1.closest.json", "torn-1.closest.svg"]
    assert "misses" in (tmp_path / "out/torn-1.closest.svg").read_text(encoding="utf-8")
