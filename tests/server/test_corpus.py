from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from model_server.corpus import shards
from model_server.corpus.outlining.completing import outlined
from model_server.corpus.symmetry import symmetrical
from model_server.corpus.synthesis import synthesise
from model_server.errors import Failure
from model_server.floorplan.geometry import Tiling, polygons
from model_server.floorplan.nooks import nook_ends
from model_server.floorplan.validity import shape_fault
from model_server.training.surroundings import front_of, party_walls


def points_of(example):
    _, layout, outline = example
    return np.vstack([*layout.rooms, *layout.doors, layout.envelope, outline])


def test_a_seed_gives_one_plan_and_a_shard_keeps_it(tmp_path):
    shards.write_shard(tmp_path / "shard", [synthesise(seed) for seed in range(20)])
    for seed, stored in zip(range(20), shards.read_shard(tmp_path / "shard"), strict=True):
        example = synthesise(seed)
        assert stored.conditioning == example.conditioning
        assert np.array_equal(points_of(stored), points_of(example))


@given(st.integers(0, 10**6))
def test_every_plan_is_valid_and_has_no_blind_nook(seed):
    conditioning, layout, _ = synthesise(seed)
    tiling = Tiling(polygons(layout.rooms))
    assert not shape_fault(tiling)
    assert not nook_ends(tiling, layout.doors, conditioning)


def test_outline_first_plans_have_simple_outlines_and_reach_large_sizes():
    examples = [outlined(Random(seed)) for seed in range(80)]
    assert np.median([len(example.outline) for example in examples]) <= 10
    assert max(len(example.layout.rooms) for example in examples) > 40
    assert max(shape.area for example in examples for shape in polygons(example.layout.rooms)) > 200


def test_shards_of_another_synthesiser_are_not_used(tmp_path, monkeypatch):
    assert sum(shards.synthesise_missing(shards.shard_paths(tmp_path, 2))) == 2
    monkeypatch.setattr(shards, "synthesiser_version", lambda: "changed")
    assert not any(path.exists() for path in shards.shard_paths(tmp_path, 2))


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "find_spec", lambda name: None)
    with pytest.raises(Failure, match=r"\[train\]"):
        list(shards.synthesise_missing(shards.shard_paths(tmp_path, 2)))


def test_a_symmetrical_plan_is_its_own_mirror_image():
    rng = Random(0)
    wholes = [whole for _ in range(12) if (whole := symmetrical(outlined(rng), rng))]
    assert wholes
    for conditioning, layout, _ in wholes:
        shapes, images = polygons(layout.rooms), polygons([loop * [-1, 1] for loop in layout.rooms])
        for name, image in zip(conditioning.types, images, strict=True):
            assert conditioning.types[shapely.equals(shapes, image).tolist().index(True)] == name


@given(st.integers(0, 10**6))
def test_the_front_and_party_walls_that_are_taught_suit_the_plan(seed):
    conditioning, layout, outline = synthesise(seed)
    rng = np.random.default_rng(seed)
    front, doors = front_of(conditioning, layout, rng)
    for door in doors:
        assert not shapely.Polygon(outline).contains(shapely.Point(layout.doors[door].mean(0) + 0.1 * front))
    if (walls := party_walls(conditioning, layout, outline, rng)) is not None:
        entrances = [door.mean(0) for door, link in zip(layout.doors, conditioning.links, strict=True) if link.b < 0]
        assert not shapely.multilinestrings(walls).dwithin(shapely.MultiPoint(entrances), 0.01)
