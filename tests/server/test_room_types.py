import numpy as np
import pytest
from shapely import LineString, box

from model_server.floorplan.diagram import Diagram
from model_server.floorplan.garages import takes_car
from model_server.floorplan.geometry import Tiling
from model_server.floorplan.plan import BuildablePlan, Plan
from model_server.floorplan.reading import Refusal, validated
from tests.server.checks import shapes_of

EVERYDAY = {
    "bathroom": ["WC", "toilet", "en suite", "Powder Room"],
    "entrance": ["foyer", "hall", "lobby"],
    "storage": ["pantry", "closet", "cellar"],
    "bedroom": ["master bedroom", "guest room", "nursery"],
    "corridor": ["hallway", "landing"],
    "balcony": ["terrace", "porch"],
    "living_room": ["lounge"],
    "utility": ["laundry"],
    "study": ["office", "classroom"],
    "dining_room": ["taproom"],
    "room": ["cell", "shop floor", "great hall", "crypt"],
}


def around_a_hall(hall, **rooms):
    types = {"hall": hall, **rooms}
    doors = [["outside", "hall"], *(["hall", name] for name in rooms)]
    return {"rooms": [{"id": name, "type": kind} for name, kind in types.items()], "doors": doors}


def test_the_model_is_told_the_base_of_an_everyday_name():
    rooms = [{"id": name, "type": name} for names in EVERYDAY.values() for name in names]
    assert Diagram(rooms=rooms).conditioning().types == [base for base, names in EVERYDAY.items() for _ in names]


def test_a_type_has_its_usual_size(plans_for):
    station = around_a_hall("hallway", squad="squad room", cell1="cell", cell2="cell", wc="toilet", chief="office")
    for plan in plans_for(station, count=2):
        areas = {name: shape.area for name, shape in shapes_of(plan).items()}
        assert areas["wc"] < 4.1
        assert max(areas["cell1"], areas["cell2"]) < 12 < 35 < areas["squad"]
        assert [room.base for room in plan.rooms] == ["corridor", "study", "room", "room", "bathroom", "study"]


def test_an_own_type_sets_size_and_windows_and_only_it_has_a_base(plans_for):
    types = {"Dark Room": {"base": "study", "area": 5, "windows": False}, "nave": {"base": "room", "area": 70}}
    (plan,) = plans_for(around_a_hall("entrance", dark="dark room", nave="Nave") | {"types": types}, count=1)
    shapes = shapes_of(plan)
    assert (shapes["dark"].area, shapes["nave"].area) == pytest.approx((5, 70), rel=0.4)
    assert "dark" not in {window.room for window in plan.windows}
    assert [room.get("base") for room in plan.as_json()["rooms"]] == [None, "study", "room"]
    assert plan.report.remarks == []

    alone = BuildablePlan.model_validate(plan.as_json() | {"diagram": None})
    assert alone.room_types()["nave"].base == "room"


@pytest.mark.parametrize(
    ("kind", "base", "meant"),
    [("Cell", "ROOM", ("cell", "room")), ("Bedroom", "bedroom", ("bedroom", None)), ("Lair", "Room", ("lair", "room"))],
)
def test_a_plans_type_and_base_may_be_typed_loosely(kind, base, meant):
    (room,) = Plan(rooms=[{"id": "a", "type": kind, "base": base, "polygon": [[0, 0], [3, 0], [3, 3]]}]).rooms
    assert (room.type, room.base) == meant


@pytest.mark.parametrize(
    ("types", "words"),
    [
        ({}, "Room 'den', 'type': unknown type 'lair'. .*efine it in 'types'"),
        ({"lair": {"area": 9}}, "needs a 'base'"),
        ({"lair": {"base": "cell"}}, "'base' should be one of"),
        ({"lair": {"base": "room", "aera": 9}}, "Did you mean 'area'"),
    ],
)
def test_an_undefined_or_badly_defined_type_is_refused(types, words):
    with pytest.raises(Refusal, match=words):
        validated(Diagram, around_a_hall("entrance", den="lair") | {"types": types})


@pytest.mark.parametrize("kind", ["garage", "double garage"])
def test_a_car_can_drive_into_a_garage(plans_for, flat, kind):
    flat["rooms"].append({"id": "garage", "type": kind})
    flat["doors"] += [["hall", "garage"], ["garage", "outside"]]
    for plan in plans_for(flat, count=3):
        a, b = np.array(plan.doors[-1].segment)
        across = 20 * (b - a)[::-1] * [-1, 1]
        drive = LineString([(a + b) / 2 - across, (a + b) / 2 + across])
        assert np.hypot(*(b - a)) >= 2.2
        assert shapes_of(plan)["garage"].intersection(drive).length >= 5


@pytest.mark.parametrize(("depth", "gap", "fits"), [(5, 5.5, True), (4.8, 5.5, False), (5, 1.5, False)])
def test_a_car_needs_its_length_on_both_sides_of_the_door(depth, gap, fits):
    garage, wing, hall = box(0, 0, 3, depth), box(0, -gap - 3, 3, -gap), box(3, -gap - 3, 6, depth)
    assert takes_car(Tiling(np.array([garage, wing, hall])), 0, np.array([[0.25, 0], [2.75, 0]])) == fits
