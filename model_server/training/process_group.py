"""The processes that `torchrun` starts. Each takes its share of every batch, and they add up their gradients."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor, distributed
from torch.nn.utils import parameters_to_vector


class ProcessGroup(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1
    local_rank: int = 0

    def wait(self) -> None:
        if self.size > 1:
            distributed.barrier()

    def add_up(self, parameters: Sequence[Tensor], error: Tensor) -> Tensor:
        """Sum the gradients in place, and return the summed error."""
        if self.size == 1:
            return error
        for parameter in parameters:
            parameter.grad = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
        parts = [*(parameter.grad for parameter in parameters if parameter.grad is not None), error]
        distributed.all_reduce(total := parameters_to_vector(parts))
        for part, summed in zip(parts, total.split([part.numel() for part in parts]), strict=True):
            part.copy_(summed.view_as(part))
        return error


@contextmanager
def joined(device: torch.device) -> Iterator[ProcessGroup]:
    """This process's place among those that torchrun started, or a group of one."""
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield ProcessGroup(device)
        return
    local_rank = int(os.environ["LOCAL_RANK"])
    if device.type == "cuda":
        torch.cuda.set_device(device := torch.device("cuda", local_rank))
    distributed.init_process_group("nccl" if device.type == "cuda" and distributed.is_nccl_available() else "gloo")
    try:
        yield ProcessGroup(device, distributed.get_rank(), distributed.get_world_size(), local_rank)
    finally:
        distributed.destroy_process_group()
