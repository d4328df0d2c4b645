"""Where the network runs, and at what precision."""

import os

import torch

from model_server.errors import BadInput


def choose_device(name: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    present = [kind for kind, found in available.items() if found]
    if name != "auto" and name not in present:
        raise BadInput(f"This machine has no device '{name}'. Use auto or one of: {', '.join(present)}.")
    return torch.device(present[0] if name == "auto" else name)


def has_bfloat16(device: torch.device) -> bool:
    """In hardware; emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def limit_kernel_caches() -> None:
    """On the CPU torch keeps a bfloat16 kernel for every shape it meets, so memory would grow with each new diagram."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "96")


def release_memory(device: torch.device) -> None:
    """Hand back what torch keeps on a GPU for tensors that are gone."""
    if device.type != "cpu":
        getattr(torch, device.type).empty_cache()
