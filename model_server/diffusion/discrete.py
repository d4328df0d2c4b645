"""What the discrete branch sees and says: a step on the lattice, or the paper's eight bits for each coordinate."""

import torch
from torch import Tensor
from torch.nn import functional

from model_server.diffusion.hints import UNIT
from model_server.diffusion.schedule import CANVAS
from model_server.floorplan.layout import LATTICE


class Lattice:
    """The odds of the lattice lines around each coordinate's nearest."""

    cell = LATTICE / UNIT
    reach = 2  # cells
    inputs, outputs = 1, 2 * reach + 1
    weight = 0.05  # in the loss
    share = 8  # it learns from the least noisy eighth of a batch

    def rounded(self, estimate: Tensor) -> tuple[Tensor, Tensor]:
        """The nearest lattice point, and what the branch is told beside it."""
        nearest = (estimate / self.cell).round()
        return nearest * self.cell, 3 * (estimate / self.cell - nearest)

    def corners(self, output: Tensor, estimate: Tensor) -> Tensor:
        """The corners that the branch's output stands for."""
        return ((estimate / self.cell).round() + output.argmax(-1) - self.reach) * self.cell

    def loss(self, output: Tensor, estimate: Tensor, clean: Tensor) -> Tensor:
        """For each coordinate."""
        moves = ((clean / self.cell).round() - (estimate / self.cell).round()).clamp(-self.reach, self.reach)
        return -functional.log_softmax(output, -1).gather(-1, moves.long()[..., None] + self.reach)[..., 0]


class Bits:
    """Each coordinate as a whole number from 0 to 255, with -1 and 1 for its bits."""

    cell = CANVAS / 256 / UNIT
    inputs = outputs = 8
    weight = 1.0
    share = 50  # it learns from the last 20 of 1,000 steps

    def rounded(self, estimate: Tensor) -> tuple[Tensor, Tensor]:
        whole = ((estimate / self.cell).round() + 128).clamp(0, 255)
        bits = whole.long()[..., None] >> torch.arange(8, device=whole.device) & 1
        return (whole - 128) * self.cell, 2.0 * bits - 1

    def corners(self, output: Tensor, estimate: Tensor) -> Tensor:
        return (((output > 0).long() << torch.arange(8, device=output.device)).sum(-1) - 128) * self.cell

    def loss(self, output: Tensor, estimate: Tensor, clean: Tensor) -> Tensor:
        return (output - self.rounded(clean)[1]).square().mean(-1)


CODES: dict[str, Lattice | Bits] = {"lattice": Lattice(), "bits": Bits()}
