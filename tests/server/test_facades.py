from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import LineString, Point

from housediffusion_blender.plan.model import FRONTS
from model_server.pipeline.bays import MODULE, MULLION, Glazing, Stretch, Tier, compose
from model_server.pipeline.edits import Edit, edited
from tests.server.buildings import doors, house, rooms, terraced
from tests.server.checks import shapes_of, storey_of

PIER = 0.3


def tier(*walls, doors=(), is_raised=False):
    """Bedrooms between inner walls at these places."""
    stretches = [
        Stretch(low + PIER, high - PIER, Glazing(1.2, max(round((high - low) / 3), 1), True, False, True))
        for low, high in pairwise(walls)
    ]
    return Tier(stretches, [(walls[0], walls[-1])], list(doors), 1, is_raised)


def axes(tier):
    return [axis for stretch in tier.stretches for axis, _ in stretch.windows]


def outward(plan, door):
    start, end = (complex(*point) for point in door.segment)
    normal = 1j * (end - start) / abs(end - start)
    beside = (start + end) / 2 + 0.1 * normal
    room = next(end for end in door.between if end != "outside")
    return -normal if shapes_of(plan)[room].contains(Point(beside.real, beside.imag)) else normal


def test_unlike_rooms_get_one_even_row_of_axes():
    tiers = [tier(0, 6.4, 12), tier(0, 2.8, 9.3, 12, is_raised=True)]
    compose(tiers, 0, 12, is_front=True)
    assert axes(tiers[0]) == axes(tiers[1]) == [1.5, 4.5, 7.5, 10.5]


def test_a_window_stands_over_the_door():
    ground, upper = tier(3, 7, doors=[1.3]), tier(0, 3.4, 7, is_raised=True)
    compose([ground._replace(walls=[(0, 7)]), upper], 0, 7, is_front=True)
    assert axes(upper)[0] == 1.3


@given(st.lists(st.lists(st.floats(1.2, 8), min_size=1, max_size=5), min_size=1, max_size=3))
def test_windows_keep_to_their_rooms_their_sizes_and_their_distance(storeys):
    tiers = [tier(0, *np.cumsum(widths).tolist(), is_raised=number > 0) for number, widths in enumerate(storeys)]
    compose(tiers, 0, max(map(sum, storeys)), is_front=False)
    for own in tiers:
        windows = [(axis, width, stretch) for stretch in own.stretches for axis, width in stretch.windows]
        for axis, width, stretch in windows:
            assert width in (MODULE, 2 * MODULE)
            assert stretch.low - 1e-3 <= axis - width / 2 < axis + width / 2 <= stretch.high + 1e-3
        assert all(b - a - (first + second) / 2 > MULLION - 1e-2 for (a, first, _), (b, second, _) in pairwise(windows))


def test_a_house_has_stacked_windows_in_few_sizes_and_faces_south(plans_for):
    stacked = []
    for plan in plans_for(house(), count=3):
        assert outward(plan, plan.doors[0]) == pytest.approx(-1j)
        assert {"living", "big", "small"} <= {window.room for window in plan.windows}
        assert {round(LineString(window.segment).length, 3) for window in plan.windows} <= {0.6, 1.2, 1.8}
        middles = [(storey_of(one, plan), LineString(one.segment).centroid) for one in plan.windows]
        below = [LineString(plan.doors[0].segment).centroid, *(middle for level, middle in middles if not level)]
        stacked += [any(middle.distance(other) < 0.01 for other in below) for level, middle in middles if level]
    assert np.mean(stacked) >= 0.75


def test_a_window_width_of_the_designer_s_is_kept(plans_for):
    diagram = {"types": {"den": {"base": "room", "window_width": 1.0}}, "rooms": rooms(den="den")}
    assert {round(LineString(one.segment).length, 3) for one in plans_for(diagram, count=1)[0].windows} == {1.0}


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize(
    "controls", [{}, {"footprint": [[0, 0], [8, 3], [5.75, 9], [-2.25, 6]]}], ids=["free", "turned"]
)
def test_the_front_door_faces_the_front(plans_for, front, controls):
    diagram = {
        "rooms": rooms(hall="entrance", living="living_room", kitchen="kitchen"),
        "doors": doors("hall", "outside", "living", "kitchen"),
    }
    (plan,) = plans_for(diagram | controls | {"front": front}, count=1)
    assert plan.front == front
    assert (outward(plan, plan.doors[0]) / FRONTS[front]).real > 0.9


def test_every_entrance_that_is_tagged_faces_the_front(plans_for):
    diagram = {
        "rooms": rooms(a="entrance", b="entrance", left="living_room", right="living_room"),
        "doors": [*doors("outside", "a", "b", tags=["Front"]), *doors("a", "left"), *doors("b", "right")],
        "front": "west",
    }
    (plan,) = plans_for(diagram, count=1)
    assert [outward(plan, door) for door in plan.doors[:2]] == pytest.approx([-1, -1])


def test_party_walls_are_blank_and_the_bedrooms_still_have_windows(plans_for):
    (plan,) = plans_for(terraced(), count=1)
    assert plan.party_walls == plan.diagram.party_walls
    assert {point[1] for window in plan.windows for point in window.segment} <= {0, 10}
    assert {"living", "big", "small"} <= {window.room for window in plan.windows}

    start, end = plan.doors[-1].segment
    edit = Edit(plan=plan.as_json() | {"diagram": None}, storey=1, what="door", grab=start, to=end)
    assert {point[1] for window in edited(edit).windows for point in window.segment} <= {0, 10}
