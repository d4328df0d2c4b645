"""The cosine noise schedule. A noise level is an angle: x_t = cos(angle) x_0 + sin(angle) noise."""

import torch
from torch import Tensor

from model_server.diffusion.hints import UNIT

CANVAS = 18.0  # metres; the paper maps a square of this side to [-1, 1]


def angle_of(metres: Tensor) -> Tensor:
    """The level at which the noise has this standard deviation, measured against the plan."""
    return torch.atan(metres / UNIT)


def cosine_metres(time: Tensor) -> Tensor:
    """The paper's noise at a time from 0 to 1."""
    return CANVAS / 2 * (torch.pi / 2 * ((time + 0.008) / 1.008).clamp(max=0.999)).tan()


def on_canvas(noisy: Tensor, angle: Tensor) -> Tensor:
    """A noisy drawing as the paper scales it."""
    scale = 2 * UNIT / CANVAS
    return noisy * scale / (angle.cos() ** 2 + (scale * angle.sin()) ** 2).sqrt()


def rescaled(noisy: Tensor, angle: Tensor, scale: Tensor) -> tuple[Tensor, Tensor]:
    """The same noisy drawing, at the lower angle that the noise has against a plan `scale` times the usual size."""
    lower = (angle.tan() / scale).atan()
    return noisy * (lower.cos() / angle.cos()), lower


def add_noise(clean: Tensor, noise: Tensor, angle: Tensor) -> Tensor:
    return angle.cos() * clean + angle.sin() * noise


def clean_from(noisy: Tensor, prediction: Tensor, angle: Tensor, predicts: str) -> Tensor:
    """The estimate of x_0 that a predicted noise or velocity implies."""
    if predicts == "noise":
        return (noisy - angle.sin() * prediction) / angle.cos()
    return angle.cos() * noisy - angle.sin() * prediction


def prediction_error(estimate: Tensor, clean: Tensor, angle: Tensor, predicts: str) -> Tensor:
    """How far off the prediction was that gave an estimate."""
    return (estimate - clean) / (angle.tan() if predicts == "noise" else angle.sin())


def step_down(noisy: Tensor, clean: Tensor, fresh: Tensor, angle: Tensor, lower: Tensor, renewal: float) -> Tensor:
    """Move to a lower level. A renewal of 0 keeps the noise (DDIM), 1 is DDPM, and more replaces more of it."""
    noise = (noisy - angle.cos() * clean) / angle.sin()
    kept = (lower.tan() / angle.tan()) ** renewal
    return add_noise(clean, kept * noise + (1 - kept**2).sqrt() * fresh, lower)
