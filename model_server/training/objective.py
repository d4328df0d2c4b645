"""What training minimises."""

import torch
from torch import Tensor
from torch.nn import functional

from model_server.diffusion.network import CELL, REACH, Denoiser
from model_server.diffusion.schedule import add_noise, angle_of
from model_server.diffusion.tokens import Tokens, take

TYPICAL_NOISE, NOISE_SPREAD = 1.25, 1.2  # log-normal, in metres
DISCRETE_SHARE = 8  # the discrete branch learns from the least noisy eighth of a batch
DISCRETE_WEIGHT = 0.05
EARLY_STAGE_WEIGHT = 0.15


def draw_noise(tokens: Tokens, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Levels spread evenly over their distribution, lowest first, and noise for every corner."""
    plans = len(tokens.corners)
    quantiles = ((torch.arange(plans) + torch.rand(plans, generator=generator)) / plans).clamp(0.003, 0.999)
    metres = TYPICAL_NOISE * (NOISE_SPREAD * torch.special.ndtri(quantiles)).exp()
    return angle_of(metres).view(-1, 1, 1), take(torch.randn(tokens.corners.shape, generator=generator), tokens.source)


def losses(network: Denoiser, tokens: Tokens, angle: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """The whole loss, and the last stage's squared error in velocity."""
    context, drawn = network.context(tokens), (tokens.real & ~tokens.fixed)[..., None].float()
    estimates, hidden = network(add_noise(tokens.corners, noise, angle), angle, context)
    errors = [_mean(((estimate - tokens.corners) / angle.sin()).square(), drawn) for estimate in estimates]

    quiet = angle.shape[0] // DISCRETE_SHARE + 1
    estimate = estimates[-1][:quiet].detach()
    logits = network.lattice_logits(estimate, hidden[:quiet], angle[:quiet], context.first(quiet))
    moves = ((tokens.corners[:quiet] / CELL).round() - (estimate / CELL).round()).clamp(-REACH, REACH).long() + REACH
    surprise = -functional.log_softmax(logits, -1).gather(-1, moves[..., None])[..., 0]
    total = errors[-1] + EARLY_STAGE_WEIGHT * sum(errors[:-1]) + DISCRETE_WEIGHT * _mean(surprise, drawn[:quiet])
    return total, errors[-1].detach()


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (2 * weights.sum()).clamp(min=1)
