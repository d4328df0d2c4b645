import numpy as np
import pytest

from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import corners
from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout, Link
from model_server.floorplan.reading import Refusal
from model_server.repair.repairing import repair
from tests.server.checks import merged, shapes_of


def box(left, bottom, right, top):
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], float)


def outer_corners(plan):
    shapes = shapes_of(plan)
    return len(corners(merged(shapes[room.id] for room in plan.rooms if room.type != "balcony").simplify(1e-3)))


def hotel(bedrooms):
    rooms = [{"id": "corridor", "type": "corridor"}, *({"id": f"{k}", "type": "bedroom"} for k in range(bedrooms))]
    return {"rooms": rooms, "doors": [["outside", "corridor"], *(["corridor", f"{k}"] for k in range(bedrooms))]}


def test_a_box_is_a_rectangle(plans_for, flat, dungeon):
    for diagram in (flat, dungeon):
        plans = plans_for(diagram | {"massing": " Box"}, count=2)
        assert [(outer_corners(plan), plan.source.method) for plan in plans] == [(4, "model")] * 2


def test_wings_are_few_and_differ_between_variants(plans_for, flat):
    counts = [outer_corners(plan) for plan in plans_for(flat, count=6)]
    assert max(counts) <= 10
    assert len(set(counts)) > 1


def test_rambling_rooms_make_more_corners_than_wings(plans_for, dungeon):
    wings, rambling = (
        np.mean([outer_corners(plan) for plan in plans_for(dungeon | {"massing": massing}, count=3)])
        for massing in ("wings", "rambling")
    )
    assert wings < rambling


def test_like_rooms_off_a_corridor_come_out_alike(plans_for):
    (plan,) = plans_for(hotel(12), count=1)
    areas = [shape.area for shape in list(shapes_of(plan).values())[1:]]
    assert plan.source.method == "model"
    assert not plan.report.remarks
    assert np.std(areas) < 0.25 * np.mean(areas)


def test_a_box_with_angled_walls_is_refused(flat):
    with pytest.raises(Refusal, match="box"):
        checked(Diagram.model_validate(flat | {"massing": "box", "angled_walls": True}))


@pytest.mark.parametrize(("depth", "expected"), [(4.75, 4), (2.5, 6)])
def test_repair_fills_a_small_notch_in_the_envelope_and_leaves_a_large_one(depth, expected):
    conditioning = Conditioning(["room", "room"], [Link(0, OUTSIDE), Link(1, 0)])
    doors = np.array([[[1, 0], [2, 0]], [[5, 0.5], [5, 1.5]]])
    sample = Layout([box(0, 0, 5, 6), box(5, 0, 9, depth)], doors, envelope=box(0, 0, 9, 6))
    assert len(repair(sample, conditioning).tiling.outline) == expected
