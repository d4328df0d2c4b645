"""Where the network runs, and at what precision. A GPU is used once it has passed a trial, and until it fails."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import torch
from torch.nn import functional

from model_server.console import messages
from model_server.errors import BadInput

CPU = torch.device("cpu")
# What torch raises for a missing kernel, an old driver, a number type that the GPU lacks, and full memory.
GPU_ERRORS = (RuntimeError, TypeError, AssertionError)
TRIAL_TOLERANCE = 0.02
KEPT_KERNELS = 96

Result = TypeVar("Result")


def present_gpus() -> list[str]:
    """The kinds of GPU that this build of torch finds here."""
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [kind for kind, found in available.items() if found]


def try_attention(device: torch.device) -> None:
    """A trial for any network: raises unless attention and its gradient come out as on the CPU."""

    def gradient_on(place: torch.device) -> torch.Tensor:
        tokens = torch.arange(512.0).sin().view(2, 2, 8, 16).to(place).requires_grad_()
        attended = functional.scaled_dot_product_attention(tokens, tokens, tokens)
        return torch.autograd.grad(attended.square().sum(), tokens)[0].cpu()

    if not gradient_on(device).allclose(gradient_on(CPU), rtol=TRIAL_TOLERANCE, atol=TRIAL_TOLERANCE):
        raise RuntimeError("its results differ from the CPU's")


class Placement:
    """The device that work runs on.

    `name` is cpu, cuda, mps, gpu (whichever there is) or auto (the same, but nothing is said if there is none).
    `trial` raises one of `GPU_ERRORS` on a GPU that is not fit for the work.
    """

    def __init__(self, name: str, trial: Callable[[torch.device], None] = try_attention) -> None:
        self.device = _named_device(name)
        self.notice: str | None = None  # why the CPU works in the place of a GPU
        if self.device != CPU:
            try:
                trial(self.device)
            except GPU_ERRORS as error:
                self._leave_gpu(f"The GPU failed its trial ({_first_line(error)}).")
        elif name == "gpu":
            self._leave_gpu(f"PyTorch {torch.__version__} finds no GPU that it can use.")

    def run(self, work: Callable[[torch.device], Result]) -> Result:
        """Do the work. If a GPU fails at it, it is done again on the CPU, and so is all later work."""
        if self.device != CPU:
            try:
                return work(self.device)
            except GPU_ERRORS as error:
                self._leave_gpu(f"The GPU failed ({_first_line(error)}).")
        return work(CPU)

    def _leave_gpu(self, cause: str) -> None:
        self.device = CPU
        self.notice = f"{cause} The CPU does the work instead."
        messages.print(self.notice)


def choose_device(name: str) -> torch.device:
    """The named device if it passes a trial, else the CPU."""
    return Placement(name).device


def has_bfloat16(device: torch.device) -> bool:
    """In hardware; emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def limit_kernel_caches() -> None:
    """On the CPU torch keeps a bfloat16 kernel for every shape it meets, so memory would grow with each new diagram."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, str(KEPT_KERNELS))


def release_memory(device: torch.device) -> None:
    """Hand back what torch keeps on a GPU for tensors that are gone."""
    if device.type in ("cuda", "mps"):
        with suppress(*GPU_ERRORS):  # a GPU that has failed may refuse this too
            getattr(torch, device.type).empty_cache()


def _named_device(name: str) -> torch.device:
    if name == "cpu":
        return CPU  # without waking a GPU's driver
    gpus = present_gpus()
    if name in ("auto", "gpu"):
        return torch.device(gpus[0]) if gpus else CPU
    if name not in gpus:
        raise BadInput(f"This machine has no device '{name}'. Use auto or one of: {', '.join([*gpus, 'cpu'])}.")
    return torch.device(name)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
