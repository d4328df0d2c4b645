"""What training minimises."""

import torch
from torch import Tensor
from torch.nn import functional

from model_server.diffusion.config import Config
from model_server.diffusion.hints import LOG_SCALE
from model_server.diffusion.layers import Context
from model_server.diffusion.network import Denoiser
from model_server.diffusion.schedule import add_noise, angle_of, cosine_metres, prediction_error, rescaled
from model_server.diffusion.tokens import Tokens, take
from model_server.training.batches import Batch

TYPICAL_NOISE, NOISE_SPREAD = 1.25, 1.2  # log-normal, in metres
EARLY_STAGE_WEIGHT = 0.15
CORNER_COUNT_WEIGHT = 0.02


def draw_noise(tokens: Tokens, config: Config, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Levels spread evenly over their distribution, lowest first, and noise for every corner."""
    plans, device = len(tokens.corners), generator.device
    quantiles = (torch.arange(plans, device=device) + torch.rand(plans, generator=generator, device=device)) / plans
    if config.schedule == "cosine":
        metres = cosine_metres(quantiles)
    else:
        normal = 2**0.5 * (2 * quantiles.clamp(0.003, 0.999) - 1).erfinv()
        metres = TYPICAL_NOISE * (NOISE_SPREAD * normal).exp()
        # It takes more noise to hide a large plan, while its walls must meet as exactly as a small one's.
        metres *= (tokens.hints[:, 0, LOG_SCALE] * quantiles).exp()
    return angle_of(metres).view(-1, 1, 1), corner_noise(tokens, generator)


def corner_noise(tokens: Tokens, generator: torch.Generator) -> Tensor:
    """[B, C, 2]. Slots that hold the same corner get the same noise."""
    return take(torch.randn(tokens.corners.shape, generator=generator, device=generator.device), tokens.source)


def scaled_error(estimate: Tensor, clean: Tensor, angle: Tensor, context: Context, config: Config) -> Tensor:
    """How far off the prediction was that gave an estimate, in the network's own terms."""
    scale = torch.ones_like(angle) if context.scale is None else context.scale
    return prediction_error(estimate, clean, rescaled(clean, angle, scale)[1], config.predicts) / scale


def losses(network: Denoiser, batch: Batch, angle: Tensor, noise: Tensor, share: slice) -> tuple[Tensor, Tensor]:
    """What some of a batch's plans add to the whole loss, and to the last stage's squared error."""
    drawn = (batch.tokens.real & ~batch.tokens.fixed)[..., None].float()
    tokens, angle, noise = batch.tokens.select(share), angle[share], noise[share]

    def mean(values: Tensor, weights: Tensor) -> Tensor:
        return (values * weights[share][: len(values)]).sum() / (2 * weights.sum()).clamp(min=1)

    context = network.context(tokens)
    noisy = add_noise(tokens.corners, noise, angle)
    estimates, hidden = network(noisy, angle, context)
    errors = [
        mean(scaled_error(one, tokens.corners, angle, context, network.config).square(), drawn) for one in estimates
    ]
    total = errors[-1] + EARLY_STAGE_WEIGHT * sum(errors[:-1])
    if code := network.code:
        quiet = drawn[: len(drawn) // code.share + 1]
        if own := len(quiet[share]):
            estimate = estimates[-1][:own].detach()
            output = network.discretise(estimate, hidden[:own], angle[:own], context.first(own))
            total = total + code.weight * mean(code.loss(output, estimate, tokens.corners[:own]), quiet)
    logits = network.corner_counts(batch.rooms[share]).float()
    surprise = functional.cross_entropy(logits, batch.counts[share], reduction="sum") / len(batch.counts)
    return total + CORNER_COUNT_WEIGHT * surprise, errors[-1].detach()
