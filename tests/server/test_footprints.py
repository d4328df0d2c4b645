import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Point, Polygon

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.house.assemble import house_parts
from housediffusion_blender.plan.check import check_plan
from model_server.floorplan.check import checked, notes
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.footprints import used_footprint
from model_server.floorplan.geometry import turns, wall_lengths
from model_server.floorplan.reading import Refusal
from model_server.floorplan.svg import draw_plan
from model_server.floorplan.tidying import REACH
from model_server.floorplan.validity import is_sound_outline
from tests.server.outlines import KINDS, footprint

SEEDS = st.integers(0, 10**6)
OUT_OF_TRUE = [[0, 0], [10, 0.01], [10.01, 9], [0, 9]]


def hut(outline, **controls):
    return Diagram(
        rooms=[{"id": "a", "type": "room", **controls}, {"id": "b", "type": "room"}],
        doors=[["a", "b"]],
        footprint=outline,
    )


def used(outline, **controls):
    return np.array(used_footprint(checked(hut(outline, **controls))))


@given(st.sampled_from(KINDS), SEEDS, st.integers(40, 400))
@settings(max_examples=120)
def test_a_tidied_outline_is_sound_and_near_the_asked_one(kind, seed, area):
    asked = footprint(kind, seed, area)
    loop = used(asked)
    assert is_sound_outline(loop)
    assert Polygon(loop).hausdorff_distance(Polygon(asked)) < 1.5 * REACH  # a corner moves with both its walls


@pytest.mark.parametrize("kind", KINDS)
def test_any_footprint_gets_plans_that_can_be_drawn_and_built(plans_for, flat, kind):
    @given(SEEDS)
    @settings(max_examples=3)
    def builds(seed):
        (plan,) = plans_for(flat | {"footprint": footprint(kind, seed)}, count=1)
        assert plan.source.method == "model"
        assert plan.footprint == used_footprint(plan.diagram)
        assert "living" in draw_plan(plan)
        for look in ("blockout", "finished"):
            assert len(house_parts(check_plan(plan.as_json()), Settings(look=look))) > len(plan.rooms)

    builds()


@pytest.mark.parametrize("kind", ["turned", "noisy", "traced"])
@given(SEEDS)
@settings(max_examples=15)
def test_a_surveyed_square_outline_comes_out_square(kind, seed):
    loop = used(footprint(kind, seed))
    assert len(loop) in (4, 6)
    assert np.abs(turns(loop)) == pytest.approx(90, abs=0.02)


@pytest.mark.parametrize(
    "outline", [[[0, 0], [12, 0], [12, 8], [0, 11]], [[0, 0], [9, 0], [9, 0.5], [12, 0.5], [12, 8], [0, 8]]]
)
def test_a_tidy_outline_is_used_as_it_is(outline):
    assert used(outline).tolist() == outline
    assert notes(hut(outline)) == []


def test_a_true_slant_stays_while_a_wall_beside_it_is_squared():
    loop = used([[0, 0], [12, 0], [12.1, 8], [9, 11], [0, 11]])
    assert sorted(turns(loop))[:2] == pytest.approx([45, 45], abs=2)
    assert sorted(turns(loop))[2:] == pytest.approx([90, 90, 90], abs=0.01)


def test_a_curve_stays_round_with_facets_that_take_a_door():
    circle = Point(0, 0).buffer(7, 50)
    loop = used(list(circle.exterior.coords))
    assert np.hypot(*loop.T) == pytest.approx(7, abs=0.06)
    assert turns(loop).max() < 15
    assert wall_lengths(loop).min() > 1.1


def test_a_chimney_is_dropped_and_a_slot_filled_and_the_designer_is_told():
    chimney, slot = [[4, 0], [4, -0.6], [4.7, -0.6], [4.7, 0]], [[6, 9], [6, 7], [5.6, 7], [5.6, 9]]
    outline = [[0, 0], *chimney, [10, 0], [10, 9], *slot, [0, 9]]
    assert sorted(used(outline).round(2).tolist()) == [[0, 0], [0, 9], [10, 0], [10, 9]]
    assert "tidied to 4 walls" in notes(hut(outline))[0].message


@pytest.mark.parametrize(
    "controls", [{"at": [10.2, 8.9], "pinned": True}, {"polygon": [[0, 0], [10, 0], [10.1, 3], [0, 3]]}]
)
def test_tidying_leaves_no_pin_or_lock_outside(controls):
    outline = [[0, 0], [10, 0], [10.3, 9], [0, 9]]
    assert used(outline).tolist() != outline
    assert used(outline, **controls).tolist() == outline


@pytest.mark.parametrize(("neck", "end"), [(0.9, 1.1), (0.95, 1.2), (1.05, 0.9), (0.98, 1.02)])
@pytest.mark.parametrize("way", [1, -1])
def test_a_porch_or_a_slot_about_a_metre_wide_is_settled(neck, end, way):
    outline = [[0, 0], [4, 0], [4, 1.8 * way], [4 + end, 1.8 * way], [4 + neck, 0], [12, 0.02], [12, 9], [0, 9]]
    assert is_sound_outline(used(outline))


def test_a_square_that_is_a_centimetre_out_of_true_gets_plans(plans_for, flat):
    assert [plan.source.method for plan in plans_for(flat | {"footprint": OUT_OF_TRUE}, count=2)] == ["model"] * 2


@pytest.mark.parametrize(
    ("outline", "words"),
    [
        ([[0, 0], [9, 9], [9, 0], [0, 9]], "crosses itself"),
        ([[0, 0], [5, 5], [9, 9]], "no area"),
        ([[0, 0], [0.012, 0], [0.012, 0.009], [0, 0.009]], "Lengths are in metres"),
        (np.random.default_rng(0).uniform(0, 50, (2000, 2)).tolist(), "over 128 walls"),
    ],
)
def test_an_outline_that_cannot_be_tidied_is_refused(outline, words):
    with pytest.raises(Refusal, match=words):
        checked(hut(outline))
