"""The cost that ours is held against."""

from statistics import median

import torch

from model_server.cli.benchmark.clock import seconds

# The paper's configuration, drawing four plans that are padded to 100 corners each.
PAPER_WEIGHTS = 26_500_000
PAPER_WIDTH = 512
PAPER_TOKENS = 400
PAPER_STEPS = 1000
TIMED_STEPS = 5


def paper_seconds() -> float:
    """A floor under the paper's cost on this processor: its matrix products and nothing else."""
    matrices = list(torch.randn(PAPER_WEIGHTS // PAPER_WIDTH**2, PAPER_WIDTH, PAPER_WIDTH))
    tokens = torch.randn(PAPER_TOKENS, PAPER_WIDTH)
    one_product = median(seconds(tokens.mm, matrices * TIMED_STEPS))
    return PAPER_STEPS * len(matrices) * one_product
