import json
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from model_server.corpus.synthesis import synthesise
from model_server.diffusion import relations
from model_server.diffusion import tokens as tk
from model_server.diffusion.config import Config
from model_server.diffusion.sampling import SampleInput, Sampling, sample
from model_server.diffusion.weights import load_weights, read_tensors, save_weights
from model_server.errors import BadInput
from model_server.floorplan.layout import LATTICE, OUTSIDE, Conditioning, Link
from model_server.resources import WEIGHTS

RELEASED = Path(__file__).parents[1] / "released/run"
BOX = np.array([[0.0, 0], [9, 0], [9, 7], [0, 7]])
CHAIN = Conditioning(["living_room", "bedroom", "bathroom"], [Link(0, OUTSIDE), Link(1, 0), Link(2, 1)])


@given(st.integers(0, 10**6))
def test_tokens_hold_the_whole_layout(seed):
    conditioning, layout, _ = synthesise(seed)
    conditioning = conditioning.with_controls(envelope_corners=len(layout.envelope))
    counts = [len(loop) for loop in layout.rooms]
    back = tk.decode(tk.collate([tk.encode(conditioning, counts, layout)]).corners[0].numpy(), conditioning, counts)
    shift = tk.origin_of(conditioning.controls, layout.rooms)
    loops = ([*one.rooms, *one.doors, one.envelope] for one in (layout, back))
    for before, after in zip(*loops, strict=True):
        assert sorted((after + shift).tolist()) == sorted(before.tolist())


def test_where_a_footprint_lies_changes_no_token():
    near, far = (tk.encode(CHAIN.with_controls(footprint=BOX + shift), [4, 4, 4]) for shift in (0, 500))
    assert all(map(np.array_equal, near, far))


def test_relations_follow_the_diagram():
    living = tk.collate([tk.encode(CHAIN, [6, 4, 4])]).relations[0, 0].tolist()
    assert living[:4] == [relations.SELF, relations.SAME_LOOP, relations.NEIGHBOUR, relations.NEIGHBOUR + 1]
    assert living[4:] == [relations.OWN_DOOR, relations.OWN_DOOR, relations.OTHER]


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
    (drawings,) = sample(generator.model.network, [SampleInput(CHAIN, (0,))], Sampling.of(Config(), 3, 9), trace=True)
    cells = np.vstack(drawings[-1].rooms) / LATTICE
    assert len(drawings) == 10
    assert np.array_equal(cells, cells.round())


def test_hubs_are_given_more_corners(generator):
    hub = Conditioning(["living_room", *["bedroom"] * 6], [Link(room, 0) for room in range(1, 7)])
    counts = np.array(generator.model.network.corner_counts.draw([hub] * 50, np.random.default_rng(0).spawn(50)))
    assert counts[:, 0].mean() > counts[:, 1:].mean() + 1.5
    assert not (counts % 2).any()


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "cut").write_bytes(WEIGHTS.read_bytes()[:100_000])
    with pytest.raises(BadInput, match="damaged"):
        load_weights(tmp_path / "cut")


def estimate_of(network):
    tokens = tk.collate([tk.encode(CHAIN.with_controls(areas={1: 14.0}, footprint=BOX), [6, 4, 4])])
    noisy = tk.take(torch.arange(tokens.corners.numel()).sin().view_as(tokens.corners), tokens.source)
    return network(noisy, torch.full((1, 1, 1), 0.4), network.context(tokens))[0][-1][0]


def test_weights_of_format_1_draw_what_they_drew():
    network, training = load_weights(RELEASED / "weights.safetensors")
    drew = torch.tensor(json.loads((RELEASED / "estimate.json").read_text()))
    torch.testing.assert_close(estimate_of(network), drew, atol=1e-3, rtol=0)
    assert training["step"] == 80


def test_weights_carry_their_own_vocabulary(tmp_path):
    network = load_weights(WEIGHTS)[0]
    save_weights(network, tmp_path / "ours", {})
    tensors, metadata = read_tensors(tmp_path / "ours")
    description = json.loads(metadata["housediffusion"])
    order = np.argsort(description["kinds"]).tolist()
    description["kinds"].sort()
    tensors |= {name: tensors[name][order] for name in tensors if len(tensors[name]) == len(order)}
    save_file(tensors, tmp_path / "sorted", {"housediffusion": json.dumps(description)})
    loaded = load_weights(tmp_path / "sorted")[0]
    torch.testing.assert_close(loaded.state_dict(), load_weights(tmp_path / "ours")[0].state_dict(), atol=0, rtol=0)


def test_whoever_may_read_a_folder_may_read_the_weights_in_it(tmp_path):
    save_weights(load_weights(RELEASED / "weights.safetensors")[0], tmp_path / "weights", {})
    (tmp_path / "plain").touch()
    assert (tmp_path / "weights").stat().st_mode == (tmp_path / "plain").stat().st_mode
