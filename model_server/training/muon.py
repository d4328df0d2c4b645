"""Muon: momentum whose update is made orthogonal.

torch's own works in bfloat16, which a processor without it emulates twenty times slower than float32.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # the quintic's coefficients
ITERATIONS = 5
ADAM_RMS = 0.2  # updates are scaled to about the size of AdamW's, so that the two share a rate


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Any], lr: float, weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for matrix in group["params"]:
                if matrix.grad is not None:
                    by_shape[matrix.shape].append(matrix)
            for matrices in by_shape.values():
                self._update(matrices, group["lr"], group["weight_decay"])

    def _update(self, matrices: list[Any], rate: float, weight_decay: float) -> None:
        """Matrices of one shape go together, which takes far fewer operations."""
        for matrix in matrices:
            if "momentum_buffer" not in self.state[matrix]:
                self.state[matrix]["momentum_buffer"] = torch.zeros_like(matrix)
        velocities = [self.state[matrix]["momentum_buffer"] for matrix in matrices]
        gradients = [matrix.grad for matrix in matrices]
        torch._foreach_lerp_(velocities, gradients, 1 - MOMENTUM)
        ahead = torch.stack(gradients).lerp(torch.stack(velocities), MOMENTUM)
        updates = _orthogonalised(ahead.to(self.dtype)).to(ahead.dtype).contiguous()
        torch._foreach_mul_(matrices, 1 - rate * weight_decay)
        torch._foreach_add_(matrices, updates.unbind(), alpha=-rate * ADAM_RMS * max(matrices[0].shape) ** 0.5)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Each of a stack of matrices with all its singular values near 1."""
    tall = matrices.shape[1] > matrices.shape[2]
    wide = matrices.mT if tall else matrices
    wide = wide / wide.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(ITERATIONS):
        gram = wide @ wide.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        wide = torch.baddbmm(wide, polynomial, wide, beta=linear)
    return wide.mT if tall else wide
