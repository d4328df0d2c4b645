"""Covering regions with convex faces."""

import cmath
import random

import pytest
import shapely
from shapely import Polygon

from housediffusion_blender.house.geometry.fill import fill
from housediffusion_blender.plan.geometry.loops import area, is_convex


def polygon(loop):
    return Polygon([(point.real, point.imag) for point in loop])


def star(chance, centre, radii, count):
    """With equal radii its corners lie on one circle, which is the hard case for a Delaunay triangulation."""
    return [centre + cmath.rect(chance.uniform(*radii), cmath.tau * k / count) for k in range(count)]


def assert_covered_once(loops):
    region = polygon(loops[0]).difference(shapely.union_all([polygon(hole) for hole in loops[1:]]))
    faces = fill(loops)
    assert all(len(face) <= 4 and is_convex(face) for face in faces)
    assert sum(map(area, faces)) == pytest.approx(region.area)
    cover = shapely.union_all([polygon(face) for face in faces], grid_size=1e-9)
    assert cover.symmetric_difference(region, grid_size=1e-9).area < 1e-6


@pytest.mark.parametrize("seed", range(40))
def test_ragged_and_round_regions_with_holes_are_covered_once(seed):
    chance = random.Random(seed)
    loops = [star(chance, 0j, chance.choice([(6, 6), (6, 12)]), chance.randint(8, 64))]
    for centre in chance.sample([2.5, -2.5, 2.5j, -2.5j], chance.randint(0, 4)):
        loops.append(star(chance, centre, chance.choice([(1, 1), (0.4, 1.5)]), chance.randint(3, 12)))
    assert_covered_once([loop[:: chance.choice([1, -1])] for loop in loops])


@pytest.mark.parametrize(
    "hole",
    [
        [0j, 2 + 1j, 1 + 2j],  # meets the outline at a corner
        [2 + 0j, 3 + 1j, 1 + 1j],  # in the middle of a side
        [1 + 0j, 3 + 0j, 2 + 2j],  # along a side
    ],
)
def test_a_hole_may_touch_the_outline(hole):
    turn = cmath.rect(1, 0.3)
    assert_covered_once([[point * turn for point in loop] for loop in ([0j, 4 + 0j, 4 + 4j, 4j], hole)])


def test_a_turned_l_is_covered_with_quads():
    corners = [0j, 4 + 0j, 4 + 2j, 2 + 2j, 2 + 4j, 4j]
    assert [len(face) for face in fill([[point * cmath.rect(1, 0.3) for point in corners]])] == [4, 4]
