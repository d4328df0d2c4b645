import os

import pytest

from model_server.cli.app import app
from model_server.cli.blender import build
from tests.engines.programs import needs_godot, visit_in_godot

BLENDER = os.environ.get("HOUSEDIFFUSION_TEST_BLENDER")

pytestmark = needs_godot


@pytest.mark.parametrize("look", ["blockout", "finished"])
@pytest.mark.parametrize("name", ["flat", "villa", "two_bedroom_flat", "two_storey_house"])
def test_a_player_walks_to_every_room(house_file, room_ids, name, look):
    visit = visit_in_godot(house_file(name, "godot", look), walk=True)
    assert sorted(visit.rooms) == room_ids(name)
    assert (visit.no_path, visit.stuck) == ([], [])


@pytest.mark.skipif(not BLENDER, reason="needs Blender: set HOUSEDIFFUSION_TEST_BLENDER")
def test_so_too_in_a_house_that_the_blender_program_exports(plan_file, room_ids, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_has_bpy", lambda: False)
    monkeypatch.setenv("BLENDER", BLENDER)
    house = tmp_path / "villa.glb"
    app(["build", str(plan_file("villa")), "--out", str(house), "--preset", "godot"], standalone_mode=False)
    visit = visit_in_godot(house, walk=True)
    assert sorted(visit.rooms) == room_ids("villa")
    assert (visit.no_path, visit.stuck) == ([], [])


def test_doors_of_real_width_are_found_too_narrow(house_file):
    visit = visit_in_godot(house_file("flat", "real", "blockout"))
    assert "bed" in visit.no_path
    assert "living" not in visit.no_path


def test_a_house_without_collision_is_found_to_drop_the_player(house_file):
    visit = visit_in_godot(house_file("flat", "unity", "blockout"), walk=True)
    assert visit.static_bodies == 0
    assert "kitchen" in visit.stuck
