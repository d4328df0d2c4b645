import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from model_server.corpus.shards import read_shard, write_shard
from model_server.corpus.synthesis import synthesise
from model_server.diffusion import tokens as tk
from model_server.diffusion.config import Config
from model_server.diffusion.sampling import SampleInput, Sampling, draw_corner_counts, sample
from model_server.diffusion.weights import load_weights
from model_server.errors import BadInput
from model_server.floorplan.layout import LATTICE, OUTSIDE, Conditioning, Link
from model_server.resources import WEIGHTS

CHAIN = Conditioning(["living_room", "bedroom", "bathroom"], [Link(0, OUTSIDE), Link(1, 0), Link(2, 1)])


@pytest.fixture(scope="module")
def examples():
    return [synthesise(seed) for seed in range(20)]


def test_a_seed_gives_one_plan_and_a_shard_keeps_it(examples, tmp_path):
    write_shard(tmp_path / "shard", examples)
    for seed, stored in enumerate(read_shard(tmp_path / "shard")):
        conditioning, layout, outline = synthesise(seed)
        assert stored[0] == conditioning
        assert np.array_equal(
            np.vstack([*stored[1].rooms, *stored[1].doors, stored[2]]),
            np.vstack([*layout.rooms, *layout.doors, outline]),
        )
    assert seed == 19


@given(st.integers(0, 10**6))
def test_tokens_hold_the_whole_layout(seed):
    conditioning, layout, _ = synthesise(seed)
    counts = [len(loop) for loop in layout.rooms]
    back = tk.decode(tk.collate([tk.encode(conditioning, counts, layout)]).corners[0].numpy(), conditioning, counts)
    shift = tk.origin_of(conditioning.controls, layout.rooms)
    for before, after in zip([*layout.rooms, *layout.doors], [*back.rooms, *back.doors], strict=True):
        assert sorted((after + shift).tolist()) == sorted(before.tolist())


def test_where_a_footprint_lies_changes_no_token():
    outline = np.array([[0.0, 0], [9, 0], [9, 7], [0, 7]])
    near, far = (tk.encode(CHAIN.with_controls(footprint=outline + shift), [4, 4, 4]) for shift in (0, 500))
    assert all(map(np.array_equal, near, far))


def test_relations_follow_the_diagram():
    living = tk.collate([tk.encode(CHAIN, [6, 4, 4])]).relations[0, 0].tolist()
    assert living == [tk.SELF, tk.SAME_LOOP, tk.NEIGHBOUR, tk.NEIGHBOUR + 1, tk.OWN_DOOR, tk.OWN_DOOR, tk.OTHER]


def test_padding_changes_nothing():
    network, short, long = load_weights(WEIGHTS)[0], tk.encode(CHAIN, [4, 4, 4]), tk.encode(CHAIN, [12, 6, 4])
    noise, angle = (
        torch.randn(2, len(long[-1]), 2, generator=torch.Generator().manual_seed(0)),
        torch.full((1, 1, 1), 0.4),
    )

    def estimate(*plans):
        tokens = tk.collate(plans)
        noisy = tk.take(noise[: len(plans)], tokens.source)
        return network(noisy, angle, network.context(tokens))[0][-1][0, : len(short[-1])]

    torch.testing.assert_close(estimate(short), estimate(short, long), atol=1e-3, rtol=0)


def test_the_discrete_branch_ends_on_the_lattice(generator):
    (drawings,) = sample(generator.network, [SampleInput(CHAIN, (0,))], Sampling.of(Config(), 3, 9), trace=True)
    cells = np.vstack(drawings[-1].rooms) / LATTICE
    assert len(drawings) == 10
    assert np.array_equal(cells, cells.round())


def test_hubs_are_given_more_corners(generator):
    hub = Conditioning(["living_room", *["bedroom"] * 6], [Link(room, 0) for room in range(1, 7)])
    counts = np.array([draw_corner_counts(generator.network, hub, np.random.default_rng(k)) for k in range(50)])
    assert counts[:, 0].mean() > counts[:, 1:].mean() + 1.5
    assert not (counts % 2).any()


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "cut").write_bytes(WEIGHTS.read_bytes()[:100_000])
    with pytest.raises(BadInput, match="damaged"):
        load_weights(tmp_path / "cut")
