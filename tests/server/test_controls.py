from itertools import count, islice
from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Polygon, affinity

from model_server.corpus.diagrams import diagram_of, with_controls_of
from model_server.corpus.synthesis import synthesise
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import Tiling, is_square, polygons
from model_server.floorplan.plan import Source
from model_server.floorplan.reading import Refusal
from model_server.pipeline.documents import finished_plan
from model_server.pipeline.requests import Request
from model_server.repair.ranking import Candidate
from model_server.repair.repairing import Repaired
from model_server.repair.slants import stand_in
from tests.server.checks import merged, shapes_of

CONTROLS = ["area", "corners", "pinned", "polygon", "width", "footprint", "follow_sketch"]
KINDS = st.sets(st.sampled_from(CONTROLS))
OUTLINES = {
    "L": [[0, 0], [14, 0], [14, 6], [8, 6], [8, 11], [0, 11]],
    "U": [[0, 0], [15, 0], [15, 10], [10, 10], [10, 6], [6, 6], [6, 10], [0, 10]],
    "slanted": [[0, 0], [12, 0], [12, 8], [0, 11]],
    "clockwise and closed": [[0, 0], [0, 9], [12, 9], [12, 0], [0, 0]],
}


def box(left, bottom, right, top):
    return [[left, bottom], [right, bottom], [right, top], [left, top]]


def corpus_plan(seed, degrees):
    conditioning, layout, _ = synthesise(seed)
    storey = Candidate([], Repaired(Tiling(polygons(layout.rooms)), layout.doors, 1), conditioning)
    return finished_plan(
        diagram_of(conditioning), {0: storey}, Source(), Frame(np.exp(1j * np.radians(degrees)), 30 - 7j)
    )


def overlap(a, b):
    return np.mean([a[room].intersection(b[room]).area / a[room].union(b[room]).area for room in a])


@given(st.integers(0, 10**6), st.integers(0, 90), KINDS)
@settings(max_examples=150)
def test_the_controls_of_a_valid_plan_are_never_refused(seed, degrees, kinds):
    diagram = with_controls_of(corpus_plan(seed, degrees), kinds, Random(seed))
    assert checked(diagram) is diagram


@pytest.mark.parametrize("kinds", [*([kind] for kind in CONTROLS), CONTROLS[:3], CONTROLS[3:]], ids="+".join)
def test_the_controls_of_a_small_plan_are_met(plans_for, kinds):
    rng = Random("+".join(kinds))
    small = (seed for seed in count(rng.randrange(10**6)) if len(synthesise(seed)[0].types) < 9)
    for seed in islice(small, 2):
        diagram = with_controls_of(corpus_plan(seed, rng.randrange(90)), set(kinds), rng)
        assert len(plans_for(diagram, count=1)) == 1


@pytest.mark.parametrize(("name", "degrees"), [*((name, 0) for name in OUTLINES), ("L", 31)])
def test_a_footprint_is_filled_where_it_lies(plans_for, flat, name, degrees):
    outline = affinity.translate(affinity.rotate(shapely.LineString(OUTLINES[name]), degrees), 200, -40)
    (plan,) = plans_for(flat | {"footprint": np.round(outline.coords, 3).tolist()}, count=1)
    assert plan.source.method == "model"
    assert merged(shapes_of(plan).values()).symmetric_difference(Polygon(outline)).area < 0.05


@pytest.mark.parametrize(("room", "corners"), [(4, 5), (0, 7), (2, 5), (1, 8)])
def test_a_corner_count_is_met(plans_for, flat, room, corners):
    flat["rooms"][room]["corners"] = corners
    assert len(plans_for(flat, count=1)[0].rooms[room].polygon) == corners


@pytest.mark.parametrize(("room", "width"), [(0, 2.2), (2, 4.5), (4, 3)])
def test_a_least_width_is_met(plans_for, flat, room, width):
    flat["rooms"][room]["min_width"] = width
    shape = Polygon(plans_for(flat, count=1)[0].rooms[room].polygon)
    core = shape.buffer(0.002 - width / 2, join_style="mitre")
    assert core.buffer(width / 2, join_style="mitre").area > 0.9 * shape.area


def test_angled_walls_slant_some(plans_for, flat):
    for plan in plans_for(flat | {"angled_walls": True}, count=2):
        assert not all(is_square(np.array(room.polygon)) for room in plan.rooms)


def test_a_sketch_of_any_size_is_followed(plans_for, flat):
    sketch = {
        name: np.array(shape.centroid.coords[0]) for name, shape in shapes_of(plans_for(flat, count=1)[0]).items()
    }
    rooms = [room | {"at": (25 * sketch[room["id"]] + 300).tolist()} for room in flat["rooms"]]
    (plan,) = plans_for(flat | {"rooms": rooms, "follow_sketch": True}, count=1, seed=9)
    drawn = np.array([shape.centroid.coords[0] for shape in shapes_of(plan).values()])
    assert min(np.corrcoef(drawn[:, axis], np.array([*sketch.values()])[:, axis])[0, 1] for axis in (0, 1)) > 0.85


def test_a_room_is_added_while_the_others_stay(plans_for, flat):
    (plan,) = plans_for(flat, count=1)
    rooms = [room | {"polygon": drawn.polygon} for room, drawn in zip(flat["rooms"], plan.rooms, strict=True)]
    grown = {"rooms": [*rooms, {"id": "den", "type": "study"}], "doors": [*flat["doors"], ["living", "den"]]}
    assert plans_for(grown, count=1)[0].rooms[:-1] == plan.rooms


def test_strength_sets_how_much_of_a_plan_stays(plans_for, flat):
    (plan,) = plans_for(flat, count=1)
    weak, strong = (
        np.mean(
            [overlap(shapes_of(plan), shapes_of(one)) for one in plans_for(flat, like=plan, strength=strength, seed=1)]
        )
        for strength in (0, 1)
    )
    assert weak > 0.7 > strong


def test_a_live_plan_follows_its_bubble(plans_for, flat):
    flat["rooms"] = [room | {"at": [0, 0]} for room in flat["rooms"]]
    (plan,) = plans_for(flat, count=1)
    before, dragged = shapes_of(plan), flat["rooms"][4]
    outward = np.subtract(before[dragged["id"]].centroid.coords[0], merged(before.values()).centroid.coords[0])
    dragged["at"] = (1.5 * outward / np.hypot(*outward)).tolist()
    after = shapes_of(plans_for(flat, count=1, like=plan, live=True)[0])
    assert overlap(before, after) > 0.55
    assert np.subtract(after[dragged["id"]].centroid.coords[0], before[dragged["id"]].centroid.coords[0]) @ outward > 0


@pytest.mark.parametrize(
    ("a", "b", "footprint", "words", "rooms"),
    [
        ({"area": 60}, {"area": 70}, box(0, 0, 10, 10), "the rooms need 117.0 m²", "ab"),
        ({"area": 20}, {"area": 20}, box(0, 0, 10, 10), "cover 44.0 m² at most", "ab"),
        ({"polygon": box(0, 0, 4, 4)}, {"polygon": box(3, 0, 7, 4)}, None, "overlap", "ab"),
        ({"polygon": box(0, 0, 4, 4)}, {"polygon": box(5, 0, 9, 4)}, None, "share no wall", "ab"),
        ({"polygon": box(0, 0, 4, 4)}, {"polygon": box(4, 3.5, 9, 8)}, None, "share no wall", "ab"),
        ({"at": [11, 0], "pinned": True}, {}, box(0, 0, 10, 10), "outside the footprint", "a"),
        ({"polygon": box(8, 0, 12, 4)}, {}, box(0, 0, 10, 10), "outside the footprint", "a"),
        ({"polygon": box(3, 3, 6, 6)}, {}, box(0, 0, 10, 10), "no wall on the footprint", "a"),
        ({"polygon": box(0, 0, 4, 4)}, {"at": [1, 1], "pinned": True}, None, "lies in the locked room", "ab"),
        ({"polygon": box(0, 0, 4, 4), "area": 40}, {}, None, "its 'area' is 40", "a"),
        ({"polygon": box(0, 0, 4, 4), "corners": 6}, {}, None, "its 'corners' is 6", "a"),
        ({"area": 6, "min_width": 3}, {}, None, "too small to be 3 m wide", "a"),
        ({"polygon": box(0, 0, 9, 2), "min_width": 3}, {}, None, "narrower than its 'min_width'", "a"),
        ({"polygon": box(0, 0, 4, 0.8)}, {}, None, "under 1 m wide", "a"),
    ],
)
def test_a_contradiction_is_refused_by_name(a, b, footprint, words, rooms):
    listed = [{"id": "a", "type": "room", **a}, {"id": "b", "type": "room", **b}]
    diagram = Diagram(rooms=listed, doors=[["outside", "a"], ["a", "b"]], footprint=footprint)
    with pytest.raises(Refusal, match=words) as caught:
        checked(diagram)
    assert sorted(caught.value.problems[0].rooms) == [*rooms]


def test_locked_units_must_touch():
    def units(second):
        rooms = [
            {"id": "a", "type": "room", "polygon": box(0, 0, 6, 5)},
            {"id": "b", "type": "room", "polygon": second},
        ]
        return Diagram(rooms=rooms, doors=[["outside", "a"], ["outside", "b"]])

    assert checked(units(box(6, 0, 10, 5)))
    with pytest.raises(Refusal, match="No wall joins 'b'"):
        checked(units(box(8, 0, 12, 5)))


def test_a_control_that_is_not_met_gives_no_plan_and_is_named(generator):
    rooms = [
        {"id": name, "type": "storage", "at": [x, 0], "pinned": True, "area": 4} for name, x in (("a", 0), ("b", 60))
    ]
    outcome = generator.generate(Request(diagram=Diagram(rooms=rooms, doors=[["a", "b"]]), count=1, closest=False))
    assert outcome.plans == []
    assert "Loosen 'pinned' on" in outcome.message


def test_a_round_outline_has_a_square_stand_in():
    circle = shapely.Point(0, 0).buffer(7, 8)
    loop = stand_in(np.array(circle.exterior.coords[:-1]))
    assert is_square(loop)
    assert Polygon(loop).symmetric_difference(circle).area < 0.15 * circle.area
