from itertools import combinations

import numpy as np
import pytest
import shapely
from shapely import LineString, MultiPoint, Polygon

from housediffusion_blender.house.parts import as_built
from housediffusion_blender.house.plan import OUTSIDE, read_plan
from housediffusion_blender.house.style import Style
from tests.house.sample_plans import flat, random_plan, two_storeys


def pairs(points):
    return [(point.real, point.imag) for point in points]


@pytest.mark.parametrize("seed", range(24))
def test_a_snapped_plan_is_on_the_grid_and_still_valid(seed):
    grid, scale = (0.25, 0.5, 1.0, 2.0)[seed % 4], (1.0, 1.3, 1.6)[seed % 3]
    plan = read_plan(random_plan(seed))
    snapped = as_built(plan, Style(grid=grid, scale=scale))
    rooms = {room.id: Polygon(pairs(room.polygon)) for room in snapped.rooms}
    whole = shapely.union_all(list(rooms.values()))
    assert whole.geom_type == "Polygon"
    assert not whole.interiors
    assert all(first.intersection(second).area < 1e-9 for first, second in combinations(rooms.values(), 2))
    for room in rooms.values():
        cells = np.array(room.exterior.coords) / grid
        assert cells == pytest.approx(cells.round())
        assert room.buffer(-0.49, join_style="mitre").geom_type == "Polygon"
        assert not room.buffer(-0.49).is_empty

    assert [link.between for link in snapped.links] == [link.between for link in plan.links]
    for link in snapped.links:
        segment = LineString(pairs(link.segment))
        for side in (whole if name == OUTSIDE else rooms[name] for name in link.between):
            assert side.exterior.buffer(1e-6).covers(segment)
            if link.kind == "door":
                assert segment.length > 0.79
                assert segment.distance(MultiPoint(side.simplify(1e-9).exterior.coords)) > 0.098


def test_a_plan_that_fits_the_grid_keeps_its_rooms():
    plan = read_plan(flat())
    assert as_built(plan, Style(grid=0.5)).rooms == plan.rooms


def test_a_door_takes_the_middle_of_a_cell():
    entrance = as_built(read_plan(flat()), Style(grid=2.0)).links[0]
    assert sum(entrance.segment) / 2 == pytest.approx(1.0)


def test_storeys_stay_above_each_other():
    rooms = {room.id: room.polygon for room in as_built(read_plan(two_storeys()), Style(grid=2.0)).rooms}
    assert rooms["stairs_0"] == rooms["stairs_1"]
