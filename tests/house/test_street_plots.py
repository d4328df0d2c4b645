"""Where a street's buildings stand."""

import cmath
from itertools import combinations

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from housediffusion_blender.catalog.kinds import KINDS
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.street.blocks import Face, plots_on
from housediffusion_blender.street.brief import LEFT, Brief
from housediffusion_blender.street.diagrams import diagram_for
from housediffusion_blender.street.footing import footing
from housediffusion_blender.street.plots import Land, rectangle
from housediffusion_blender.street.roads import Road, plots_along
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram

MIX = {"cottage": 3, "shop": 1, "family_house": 1, "tavern": 1}


def road(*points):
    return Road([(complex(point), 0.0) for point in points])


def polygon(loop):
    return shapely.Polygon([(point.real, point.imag) for point in loop])


def line(points):
    return shapely.LineString([(point.real, point.imag) for point in points])


def along(roads, land=None, **changes):
    return list(filter(None, plots_along(roads, Brief(MIX, **changes), land or Land())))


def on(outlines, roads=(), as_lots=False, **changes):
    return list(filter(None, plots_on(list(map(Face, outlines)), as_lots, roads, Brief(MIX, **changes), Land())))


@st.composite
def winding_roads(draw):
    points, heading = [complex(draw(st.integers(-30, 30)), draw(st.integers(-30, 30)))], draw(st.floats(0, 6))
    for turn in draw(st.lists(st.floats(-1.4, 1.4), min_size=2, max_size=6)):
        heading += turn
        points.append(points[-1] + cmath.rect(22, heading))
    return road(*points)


@settings(max_examples=25)
@given(st.lists(winding_roads(), min_size=1, max_size=2), st.booleans(), st.integers(0, 1000))
def test_buildings_keep_clear_of_the_roads_and_of_each_other(roads, terraced, seed):
    land = Land()
    plots = along(roads, land, terraced=terraced, seed=seed)
    lines = shapely.union_all([line(point for point, _ in each.points) for each in roads])
    for plot in plots:
        assert polygon(plot.outline).distance(lines) > 3  # half of the road
        ahead = line([plot.origin, plot.origin - 25j * plot.east])
        assert ahead.intersects(lines)
    for first, second in combinations([polygon(plot.outline) for plot in plots], 2):
        assert first.intersection(second).area < 1e-6
        assert first.distance(second) > 2.8 or (terraced and first.distance(second) < 1e-6)


def test_the_mix_is_weighted_and_one_side_can_be_chosen():
    plots = along([road(0, 3000)], sides=(LEFT,))
    assert all(plot.origin.imag > 0 for plot in plots)
    assert sum(plot.kind == "cottage" for plot in plots) / len(plots) == pytest.approx(0.5, abs=0.1)


def test_a_terraces_diagrams_have_party_walls_where_neighbours_touch():
    land = Land()
    plots = along([road(0, 60 + 25j)], land, terraced=True, sides=(LEFT,))
    counts = []
    for plot in plots:
        walls = [tuple(plot.local(wall)) for wall in land.party_walls(plot.outline)]
        diagram = diagram_for(KINDS[plot.kind], plot.seed, plot.local(plot.outline), walls, 0.2, None)
        checked(Diagram.model_validate(diagram))
        assert all(start[0] == pytest.approx(end[0], abs=0.002) for start, end in diagram.get("party_walls", ()))
        counts.append(len(diagram.get("party_walls", ())))
    assert counts[0] == 1
    assert 2 in counts


def test_footprints_face_the_road_or_else_away_from_their_block():
    two_rows = [rectangle(complex(x, y), 1, 8, 10) for y in (0, 10) for x in (0, 8, 16)]
    assert [round((-1j * plot.east).imag) for plot in on(two_rows)[1::3]] == [-1, 1]
    (plot,) = on([rectangle(0j, 1, 8, 10)[::-1]], [road(20 - 30j, 20 + 30j)])
    assert -1j * plot.east == pytest.approx(1)


def test_a_face_that_can_have_no_building_says_why():
    crossed = [100, 110 + 10j, 110, 100 + 12j]
    ring = [rectangle(complex(x, y), 1, 8, 8) for x in (0, 8, 16) for y in (0, 8, 16)]
    plots = on([crossed, rectangle(50, 1, 9, 9), rectangle(54 + 4j, 1, 9, 9), *ring])
    problems = {number: plot.problem for number, plot in enumerate(plots) if plot.problem}
    assert problems.keys() == {0, 2, 7}
    assert ("crosses" in problems[0], "overlaps" in problems[2], "front door" in problems[7]) == (True, True, True)


@pytest.mark.parametrize("terraced", [False, True])
def test_a_building_keeps_its_distances_on_a_lot(terraced):
    east = cmath.rect(1, 0.5)
    lots = [rectangle(east * x, east, 12, 25) for x in (0, 12, 24)] + [rectangle(east * 36, east, 3, 4)]
    *plots, too_small = on(lots, [road(east * (-20 - 5j), east * (60 - 5j))], as_lots=True, terraced=terraced)
    for plot, lot in zip(plots, lots, strict=False):
        assert polygon(lot).buffer(0.001 if terraced else -1.45).contains(polygon(plot.outline))
        assert (plot.origin / east).imag == pytest.approx(3)
    assert "fits" in too_small.problem


def test_a_building_stands_on_the_highest_ground_and_reaches_down_to_the_lowest():
    outline = rectangle(0j, 1, 10, 8)
    assert footing(outline, lambda point: 2.0, 1) == (2.0, 0.0)
    assert footing(outline, lambda point: point.real / 10, 1) == pytest.approx((1.0, 1.3))
    with pytest.raises(HouseError, match="too steep"):
        footing(outline, lambda point: point.real, 1)
    with pytest.raises(HouseError, match="off the ground"):
        footing(outline, lambda point: 0.0 if point.real < 5 else None, 1)
