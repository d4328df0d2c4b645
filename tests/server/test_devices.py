"""GPUs, without one. torch's `meta` device stands in for a GPU that fails: it holds no numbers to give back."""

import numpy as np
import pytest
import torch

from model_server.cli.doctor import examine
from model_server.diffusion import devices
from model_server.diffusion.devices import CPU, Placement
from model_server.diffusion.sampling import SampleInput, Sampling
from model_server.errors import BadInput
from model_server.floorplan.layout import Conditioning, Link
from model_server.pipeline.model import LARGE_SAMPLE_ROOMS, TRIAL, Model
from model_server.resources import WEIGHTS

BROKEN = torch.device("meta")


@pytest.fixture
def gpus(monkeypatch):
    """The list of this computer's GPUs, to change."""
    present = []
    monkeypatch.setattr(devices, "present_gpus", lambda: present)
    return present


def corners(model, inputs=(TRIAL,), on_step=lambda share: None):
    samples = model.sample(inputs, Sampling.of(model.config, 3, 2), False, on_step)
    return [np.concatenate(steps[-1].rooms).tolist() for steps in samples]


def test_without_a_gpu_the_name_decides_what_is_said(gpus):
    assert (Placement("auto").device, Placement("auto").notice) == (CPU, None)
    assert "finds no GPU" in Placement("gpu").notice
    with pytest.raises(BadInput, match="no device 'cuda'"):
        Placement("cuda")


def test_a_gpu_is_used_only_when_asked_for_and_after_its_trial(gpus, capsys):
    gpus.append(BROKEN.type)
    assert Placement("auto", trial=lambda device: None).device == BROKEN
    assert (Model(WEIGHTS).device, Model(WEIGHTS).notice) == (CPU, None)
    for tried in (Placement("auto"), Model(WEIGHTS, "auto")):
        assert (tried.device, "failed its trial" in tried.notice) == (CPU, True)
    assert capsys.readouterr().err.count("failed its trial") == 2
    assert [finding.name for finding in examine(WEIGHTS, "gpu") if not finding.ok and finding.cure] == ["Device"]


@pytest.mark.parametrize("wrong", [float("nan"), 1.0])
def test_a_gpu_that_computes_wrongly_fails_its_trial(wrong):
    model = Model(WEIGHTS)
    model._trial(CPU)
    for parameter in model.network.parameters():
        parameter.data.fill_(wrong)
    with pytest.raises(RuntimeError, match="differs from the CPU's"):
        model._trial(CPU)


def test_a_gpu_that_fails_later_leaves_the_work_to_the_cpu(gpus, monkeypatch):
    gpus.append(BROKEN.type)
    monkeypatch.setattr(Model, "_trial", lambda *_: None)
    model = Model(WEIGHTS, "auto")
    assert model.device == BROKEN
    assert corners(model) == corners(Model(WEIGHTS))
    assert (model.device, "The CPU does the work" in model.notice) == (CPU, True)


def test_sampling_has_no_second_thread_to_spin_for():
    torch.set_num_threads(2)
    threads = []
    corners(Model(WEIGHTS), on_step=lambda share: threads.append(torch.get_num_threads()))
    assert set(threads) == {1}


def test_large_samples_on_several_cores_keep_their_order_and_can_be_cancelled():
    rooms = LARGE_SAMPLE_ROOMS
    chain = Conditioning(["room"] * rooms, [Link(room, room + 1, "door") for room in range(rooms - 1)])
    inputs = [SampleInput(chain, [seed]) for seed in range(3)]
    model = Model(WEIGHTS)
    assert corners(model, inputs) == [corners(model, [one])[0] for one in inputs]
    with pytest.raises(ZeroDivisionError):
        corners(model, inputs, lambda share: 1 / 0)
