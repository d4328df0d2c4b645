import numpy as np
import pytest
import shapely
import torch
from hypothesis import given
from hypothesis import strategies as st

from model_server.corpus.synthesis import synthesise
from model_server.diffusion.corner_counts import with_spare_corners
from model_server.diffusion.hints import UNIT
from model_server.diffusion.tokens import collate, encode
from model_server.floorplan.layout import Conditioning, Layout, Link
from model_server.training.augmentation import OutlineMode, posed
from model_server.training.flaws import flaws


def box(*bounds):
    return shapely.get_coordinates(shapely.box(*bounds))[:-1]


def flaws_of(conditioning, layout, counts=None):
    tokens = collate([encode(conditioning, counts or list(map(len, layout.rooms)), layout)])
    corners = tokens.corners.clone().requires_grad_()
    total = flaws(corners, tokens)
    assert torch.isfinite(torch.autograd.grad(total, corners)[0]).all()
    return total.item()


@given(st.integers(0, 10**6), st.sampled_from(OutlineMode))
def test_a_plan_of_the_corpus_has_none(seed, mode):
    rng = np.random.default_rng(seed)
    conditioning, layout = posed(synthesise(seed), mode, rng)
    counts = with_spare_corners(list(map(len, layout.rooms)), conditioning, rng)
    assert flaws_of(conditioning, layout, counts) == pytest.approx(0, abs=0.01)


def test_overlap_bare_ground_and_stray_doors_are_measured():
    apart = Conditioning(["room", "room"], [])
    no_doors = np.zeros((0, 2, 2))
    assert flaws_of(apart, Layout([box(0, 0, 4, 4), box(3, 1, 7, 3)], no_doors)) * UNIT**2 == pytest.approx(2)
    in_footprint = apart.with_controls(footprint=box(0, 0, 8, 4))
    assert flaws_of(in_footprint, Layout([box(0, 0, 4, 4), box(4, 0, 8, 3)], no_doors)) * UNIT**2 == pytest.approx(4)
    joined = Conditioning(["room", "room"], [Link(0, 1)])
    beside_the_wall = Layout([box(0, 0, 4, 4), box(4, 0, 8, 4)], np.array([[[4.5, 1], [4.5, 2]]]))
    assert flaws_of(joined, beside_the_wall) * UNIT == pytest.approx(4 * 0.5)
