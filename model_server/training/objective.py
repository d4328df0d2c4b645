"""What training minimises."""

import torch
from torch import Tensor

from model_server.diffusion.network import Denoiser
from model_server.diffusion.schedule import add_noise, angle_of, cosine_metres, prediction_error
from model_server.diffusion.tokens import Tokens, take

TYPICAL_NOISE, NOISE_SPREAD = 1.25, 1.2  # log-normal, in metres
HOME_TOKENS = 25
EARLY_STAGE_WEIGHT = 0.15


def draw_noise(tokens: Tokens, schedule: str, by_size: bool, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Levels spread evenly over their distribution, lowest first, and noise for every corner."""
    plans = len(tokens.corners)
    quantiles = (torch.arange(plans) + torch.rand(plans, generator=generator)) / plans
    if schedule == "cosine":
        metres = cosine_metres(quantiles)
    else:
        metres = TYPICAL_NOISE * (NOISE_SPREAD * torch.special.ndtri(quantiles.clamp(0.003, 0.999))).exp()
        metres *= max(tokens.labels.shape[1] / HOME_TOKENS * by_size, 1) ** 0.5
    return angle_of(metres).view(-1, 1, 1), take(torch.randn(tokens.corners.shape, generator=generator), tokens.source)


def losses(network: Denoiser, batch: Tokens, angle: Tensor, noise: Tensor, share: slice) -> tuple[Tensor, Tensor]:
    """What some of a batch's plans add to the whole loss, and to the last stage's squared error."""
    drawn = (batch.real & ~batch.fixed)[..., None].float()
    tokens, angle, noise = Tokens(*(part[share] for part in batch)), angle[share], noise[share]

    def mean(values: Tensor, weights: Tensor) -> Tensor:
        return (values * weights[share][: len(values)]).sum() / (2 * weights.sum()).clamp(min=1)

    context, predicts = network.context(tokens), network.config.predicts
    estimates, hidden = network(add_noise(tokens.corners, noise, angle), angle, context)
    errors = [mean(prediction_error(one, tokens.corners, angle, predicts).square(), drawn) for one in estimates]
    total = errors[-1] + EARLY_STAGE_WEIGHT * sum(errors[:-1])
    if code := network.code:
        quiet = drawn[: len(drawn) // code.share + 1]
        if own := len(quiet[share]):
            estimate = estimates[-1][:own].detach()
            output = network.discretise(estimate, hidden[:own], angle[:own], context.first(own))
            total = total + code.weight * mean(code.loss(output, estimate, tokens.corners[:own]), quiet)
    return total, errors[-1].detach()
