import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from model_server.corpus.synthesis import synthesise
from model_server.evaluation.measures import aligned_share, compatibility, overlap
from model_server.floorplan.comfort import discomforts
from model_server.floorplan.geometry import Tiling, corners, polygons
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Layout, Link
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.validity import shape_fault
from model_server.repair.doors import place_doors
from model_server.repair.repairing import Repaired, RepairFailure, repair


def boxes(*bounds):
    return [np.array([[a, b], [c, b], [c, d], [a, d]], float) for a, b, c, d in bounds]


def pair(*bounds, controls=None, links=1):
    conditioning = Conditioning(["room", "room"], [Link(1, 0)] * links, controls or Controls())
    return Layout(boxes(*bounds), np.array([[[4, 1], [4, 2]]] * links, float)), conditioning


@pytest.mark.parametrize(
    ("bounds", "fault"),
    [
        ([(0, 0, 4, 4), (4, 0, 8, 3)], None),
        ([(0, 0, 4, 4), (3.9, 0, 8, 3)], "rooms overlap"),
        ([(0, 0, 4, 4), (4.1, 0, 8, 3)], "the rooms are apart"),
        ([(0, 0, 4, 4), (4, 0, 4.9, 4)], "a room is too narrow"),
        ([(0, 0, 4, 4), (4, 0, 8, 3.8)], "a wall is too short"),
        ([(0, 0, 9, 2), (0, 2, 4, 5), (4.5, 2, 9, 5)], "the outline has a slit"),
        ([(0, 0, 9, 2), (0, 2, 3, 5), (6, 2, 9, 5), (0, 5, 9, 7)], "the rooms enclose a hole"),
    ],
)
def test_each_fault_is_found(bounds, fault):
    assert shape_fault(Tiling(polygons(boxes(*bounds)))) == fault


def test_a_hairline_crack_is_a_slit():
    loops = boxes((0, 0, 4, 4), (4, 0, 8, 4), (0, -3, 8, 0))
    loops[1][3, 0] += 0.004
    assert shape_fault(Tiling(polygons(loops))) == "the outline has a slit"


def test_an_enclosed_bedroom_is_dark():
    storey = Tiling(polygons(boxes((3, 3, 6, 6), (0, 0, 9, 3), (0, 6, 9, 9), (0, 3, 3, 6), (6, 3, 9, 6))))
    assert [found[:2] for found in discomforts(storey, Conditioning(["bedroom", *["room"] * 4], []))] == [(0, "dark")]


@pytest.mark.parametrize("second", [(4.5, 0.2, 8, 4), (3.5, 0, 8, 3.9), (4, 3.8, 8, 8)])
def test_near_misses_become_a_shared_wall_with_a_door(second):
    storey, doors, kept = repair(*pair((0, 0, 4, 4), second))
    door = shapely.LineString(doors[0])
    assert door.length == pytest.approx(0.9, abs=0.11)
    assert all(shape.boundary.buffer(1e-6).covers(door) for shape in storey.shapes)
    assert kept > 0.8


def test_repair_does_not_rearrange():
    assert repair(*pair((0, 0, 4, 4), (9, 0, 13, 4))) == RepairFailure("doors")


def test_two_doors_share_a_wall_without_meeting():
    first, second = shapely.linestrings(repair(*pair((0, 0, 4, 4), (4, 0, 8, 4), links=2)).doors)
    assert first.distance(second) >= 0.1


def test_a_door_keeps_away_from_a_wall_that_leans_over_it():
    loops = [np.array([[0, 0], [4, 0], [4, 7], [0, 3]], float), *boxes((4, 0, 8, 7))]
    drawn = np.array([[[4, 6], [4, 6.9]]])
    (door,) = place_doors(Tiling(polygons(loops)), drawn, Conditioning(["room", "room"], [Link(1, 0)]))
    assert 4.5 < door[:, 1].max() <= 6


def test_areas_widths_and_locks_are_met():
    lock = boxes((0.03, 0.01, 4.07, 4.02))[0]
    controls = Controls(areas={1: 20}, locks={0: lock}, widths={0: 2.0})
    storey, doors, _ = repair(*pair((0.03, 0.01, 4.07, 4.02), (4, 0, 8, 4), controls=controls))
    assert storey.shapes[0].equals(shapely.Polygon(lock))
    assert storey.shapes[1].area == pytest.approx(20, rel=0.1)
    assert shapely.LineString(doors[0]).length == pytest.approx(2.0)


def test_a_missed_control_is_named():
    controls = Controls(pins={1: np.array([20.0, 20.0])})
    assert repair(*pair((0, 0, 4, 4), (4, 0, 8, 4), controls=controls)) == RepairFailure("pinned", 1)


@given(st.integers(0, 10**6))
def test_corpus_plans_are_exact_and_survive_noise(seed):
    conditioning, layout, _ = synthesise(seed)
    conditioning = conditioning.with_controls(areas=dict(enumerate(shapely.area(polygons(layout.rooms)))))
    assert (compatibility(layout, conditioning), round(overlap(layout), 9)) == (0, 0)
    rng = np.random.default_rng(seed)
    shaken = Layout([loop + rng.normal(0, 0.04, loop.shape) for loop in layout.rooms], layout.doors)
    assert aligned_share(shaken) < 0.3
    storey, doors, kept = repair(shaken, conditioning)
    assert kept > 0.88
    for link, door in zip(conditioning.links, shapely.linestrings(doors), strict=True):
        for side in (storey.shapes[link.a], storey.whole if link.b == OUTSIDE else storey.shapes[link.b]):
            assert side.boundary.buffer(1e-6).covers(door)
            assert door.distance(shapely.MultiPoint(corners(side))) > 0.099


@given(st.integers(0, 10**6), st.floats(0.1, 3))
def test_wild_samples_are_mended_or_given_up(seed, noise):
    conditioning, layout, _ = synthesise(seed)
    rng = np.random.default_rng(seed)
    loops = [((loop + rng.normal(0, noise, loop.shape)) * 4).round() / 4 for loop in layout.rooms]
    result = repair(Layout(loops, layout.doors), conditioning)
    assert isinstance(result, RepairFailure) or (isinstance(result, Repaired) and shape_fault(result.tiling) is None)


def test_a_mirrored_and_stretched_plan_is_alike_and_another_is_not():
    types, loops = ["kitchen", "bedroom", "bathroom"], boxes((0, 0, 4, 6), (4, 0, 8, 4), (4, 4, 8, 6))
    plan, mirrored, other = (
        Picture.of(polygons(rooms), types)
        for rooms in (
            loops,
            [loop[:, ::-1] * [2, -1] for loop in loops],
            boxes((0, 0, 3, 6), (5, 0, 8, 6), (3, 0, 5, 6)),
        )
    )
    assert likeness(plan, mirrored) > 0.99 > ALIKE > likeness(plan, other)


@pytest.mark.parametrize(("step", "outer_corners"), [(0.6, 4), (1.5, 6)])
def test_a_ledge_in_the_envelope_is_levelled_and_a_wing_is_kept(step, outer_corners):
    left = np.array([[0.0, 0], [5, 0], [5, 6], [0, 6]])
    right = np.array([[5, 0], [10, 0], [10, 6 + step], [5, 6 + step]])
    envelope = np.array([left[0], *right[1:], *left[2:]])
    sample = Layout([left, right], np.array([[[5.0, 2], [5, 3]]]), envelope)
    assert len(repair(sample, Conditioning(["room", "room"], [Link(1, 0)])).tiling.outline) == outer_corners
