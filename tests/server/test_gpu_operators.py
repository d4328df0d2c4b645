"""What sampling and training ask of a GPU, checked without one."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from importlib.resources import files

import pytest
import torch
import yaml
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from model_server.corpus.plan_folders import examples_in
from model_server.diffusion.devices import CPU, try_attention
from model_server.diffusion.sampling import SampleInput, Sampling, sample
from model_server.training import trainer as training
from model_server.training.objective import draw_noise, losses
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import configuration

GPU = torch.device("meta")  # it keeps shapes, types and places, and no numbers
TAKE_CPU_TENSORS = ("aten::_to_copy", "aten::copy_", "aten::index.", "aten::index_put")


@cache
def operator_table():
    """torch's own list of its operators and their kernels."""
    text = files("torchgen").joinpath("packaged/ATen/native/native_functions.yaml").read_bytes()
    return {entry["func"].partition("(")[0]: entry for entry in yaml.load(text, yaml.CSafeLoader)}


def backends(name):
    """`name` is an operator's, with its overload."""
    entry = operator_table()[name]
    own = {key.strip() for keys in entry.get("dispatch", {}) for key in keys.split(",")}
    if "structured_delegate" in entry:
        return own | backends(entry["structured_delegate"])
    if "MPS" not in own and (inner := f"{name.partition('.')[0]}.out") in operator_table() and inner != name:
        return backends(inner) | (own & {"CPU"})  # a composite is often a shell over the variant that fills a tensor
    return own


def runs_on_mps(name):
    """An operator without a kernel of its own for the CPU is a composite of others."""
    return "MPS" in backends(name) or "CPU" not in backends(name)


class Watch(TorchDispatchMode):
    """Lists the operators that are called, and those that are called in a way that a GPU refuses."""

    def __init__(self):
        super().__init__()
        self.called = set()
        self.in_float64 = set()
        self.across_devices = set()

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        with self:  # without autograd, as in sampling, composites arrive whole
            if (result := operator.decompose(*args, **kwargs)) is not NotImplemented:
                return result
        given = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        if len({tensor.device for tensor in given if tensor.dim()}) > 1:
            self.across_devices.add(operator.name())
        if operator is torch.ops.aten._to_copy.default and given[0].is_meta and kwargs.get("device") == CPU:
            return torch.zeros_like(given[0], device=CPU)
        if operator is torch.ops.aten._local_scalar_dense.default and given[0].is_meta:
            return True  # so that every optional part runs
        result = operator(*args, **kwargs)
        if isinstance(result, torch.Tensor) and result.is_meta and result.dtype == torch.float64:
            self.in_float64.add(operator.name())
        if operator.namespace == "aten":
            self.called.add(operator.name().removeprefix("aten::"))
        return result

    def without_mps_kernel(self):
        return {name for name in self.called if not runs_on_mps(name)}

    def refused(self):
        return self.in_float64 | {name for name in self.across_devices if not name.startswith(TAKE_CPU_TENSORS)}


@pytest.fixture
def examples(plans_for, flat):
    return [example for plan in plans_for(flat, count=2) for example in examples_in(plan)]


@pytest.fixture(params=["standard", "paper"])
def trainer(request, examples):
    """Of a narrow network with all the parts of that configuration, in float32 as on Apple's GPUs."""
    config, recipe = configuration(request.param, [])
    config = replace(config, width=24, heads=(1, 1, 1), stages=(1,) * len(config.stages))
    return training.Trainer(examples, config, replace(recipe, batch_plans=4, bfloat16=False), ProcessGroup(CPU))


def draw(network, examples):
    inputs = [
        SampleInput(examples[0].conditioning, [0]),
        SampleInput(examples[1].conditioning, [1], examples[1].layout),
    ]
    sample(network, inputs, Sampling.of(network.config, 4, 2), trace=True)


def test_the_watch_finds_what_a_gpu_would_refuse():
    with Watch() as watch, torch.inference_mode():
        torch.special.ndtri(torch.logspace(-2, -1, 3) + 0)
        torch.cat([torch.ones(2, device=GPU), torch.ones(2, device=GPU).double()])
        torch.ones(2, 2, device=GPU) @ torch.ones(2, 2)
    assert watch.without_mps_kernel() == {"logspace", "special_ndtri"}
    assert watch.refused() == {"aten::_to_copy", "aten::cat", "aten::mm"}


def test_every_operator_of_sampling_and_training_has_an_mps_kernel(trainer, examples, monkeypatch):
    for question in ("_has_foreach_support", "_device_has_foreach_support"):  # to which MPS says no
        monkeypatch.setattr(torch.nn.utils.clip_grad, question, lambda *_: False)
    with sdpa_kernel(SDPBackend.MATH), Watch() as watch:  # the attention that MPS trains with
        try_attention(CPU)
        next(trainer.run())
        draw(trainer.ema, examples)
    assert {"_fused_adamw_", "native_layer_norm_backward", "stack"} <= watch.called
    assert not watch.without_mps_kernel()


def test_no_tensor_is_left_on_the_cpu_or_in_float64(trainer, examples, monkeypatch):
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # which the stand-in for a GPU lacks
    batch = trainer.batches[0]
    angle, noise = draw_noise(batch.tokens, trainer.network.config, torch.Generator())
    network = trainer.network.to(GPU)
    with Watch() as watch:
        loss, _ = losses(network, batch.to(GPU), angle.to(GPU), noise.to(GPU), slice(None))
        loss.backward()
        draw(network, examples)
    assert all(parameter.grad.is_meta for parameter in network.parameters() if parameter.grad is not None)
    assert not watch.refused()
