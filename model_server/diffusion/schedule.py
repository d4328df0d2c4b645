"""The cosine noise schedule. A noise level is an angle: x_t = cos(angle) x_0 + sin(angle) noise."""

import torch
from torch import Tensor

from model_server.diffusion.tokens import UNIT


def angle_of(metres: Tensor) -> Tensor:
    """The level at which the noise has this standard deviation, measured against the plan."""
    return torch.atan(metres / UNIT)


def add_noise(clean: Tensor, noise: Tensor, angle: Tensor) -> Tensor:
    return angle.cos() * clean + angle.sin() * noise


def clean_from(noisy: Tensor, velocity: Tensor, angle: Tensor) -> Tensor:
    return angle.cos() * noisy - angle.sin() * velocity


def step_down(noisy: Tensor, clean: Tensor, fresh: Tensor, angle: Tensor, lower: Tensor, renewal: float) -> Tensor:
    """Move to a lower level. A renewal of 0 keeps the noise (DDIM), 1 is DDPM, and more replaces more of it."""
    noise = (noisy - angle.cos() * clean) / angle.sin()
    kept = (lower.tan() / angle.tan()) ** renewal
    return add_noise(clean, kept * noise + (1 - kept**2).sqrt() * fresh, lower)
