from itertools import combinations

import numpy as np
import pytest
import shapely
from shapely import LineString, MultiPoint, Polygon

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.house.model.house import as_built
from housediffusion_blender.plan.model import OUTSIDE
from housediffusion_blender.plan.reading import read_plan
from tests.house.sample_plans import flat, random_plan, turned, villa


def pairs(points):
    return [(point.real, point.imag) for point in points]


@pytest.mark.parametrize("seed", range(24))
def test_a_snapped_plan_is_on_the_grid_and_still_valid(seed):
    grid, scale = (0.25, 0.5, 1.0, 2.0)[seed % 4], (1.0, 1.3, 1.6)[seed % 3]
    plan = read_plan(random_plan(seed))
    snapped = as_built(plan, Settings(grid=grid, scale=scale))
    rooms = {room.id: Polygon(pairs(room.polygon)) for room in snapped.rooms}
    whole = shapely.union_all([room.buffer(1e-8, join_style="mitre") for room in rooms.values()])
    assert whole.geom_type == "Polygon"
    assert not whole.interiors
    assert all(first.intersection(second).area < 1e-9 for first, second in combinations(rooms.values(), 2))
    corners = np.array([point for room in snapped.rooms for point in room.polygon])
    walls = np.diff(corners)[np.abs(np.diff(corners)) > 1e-6]
    cells = corners / grid / (walls / np.abs(walls))[:, None]  # in the frame of each wall
    assert np.abs(cells - cells.round()).max(1).min() < 1e-6
    for room in rooms.values():
        assert room.buffer(-0.49, join_style="mitre").geom_type == "Polygon"
        assert not room.buffer(-0.49).is_empty

    assert [link.between for link in snapped.openings] == [link.between for link in plan.openings]
    for link in snapped.openings:
        segment = LineString(pairs(link.segment))
        for side in (whole if name == OUTSIDE else rooms[name] for name in link.between):
            assert side.exterior.buffer(1e-6).covers(segment)
            if link.kind == "door":
                assert segment.length > 0.79
                assert segment.distance(MultiPoint(side.simplify(1e-6).exterior.coords)) > 0.098


def test_a_plan_that_fits_the_grid_keeps_its_rooms():
    plan = read_plan(flat())
    assert as_built(plan, Settings(grid=0.5)).rooms == plan.rooms


def test_the_grid_turns_with_a_plan():
    corners = [
        point for room in as_built(read_plan(turned(flat(), 0.4)), Settings(grid=0.5)).rooms for point in room.polygon
    ]
    square = [point * np.exp(0.4j) for room in read_plan(flat()).rooms for point in room.polygon]
    assert corners == pytest.approx(square, abs=1e-3)


def test_a_door_takes_the_middle_of_a_cell():
    entrance = as_built(read_plan(flat()), Settings(grid=2.0)).openings[0]
    assert sum(entrance.segment) / 2 == pytest.approx(1.0)


def test_storeys_stay_above_each_other():
    rooms = {room.id: room.polygon for room in as_built(read_plan(villa()), Settings(grid=2.0)).rooms}
    assert rooms["stairs_0"] == rooms["stairs_1"]
