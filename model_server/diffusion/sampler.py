"""From noise to drawings, all in one batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from model_server.diffusion.network import CELL, REACH, Denoiser
from model_server.diffusion.schedule import angle_of, step_down
from model_server.diffusion.tokens import KINDS, collate, decode, encode, take
from model_server.floorplan.layout import Brief, Layout


@dataclass(frozen=True)
class Sampling:
    steps: int = 16
    # Noise levels, in metres. The steps are spaced evenly in the level to the power of `spacing`.
    highest: float = 16.0
    lowest: float = 0.08
    discrete_below: float = 0.2
    spacing: float = 0.1
    renewal: float = 4.0
    temperature: float = 0.75

    def levels(self) -> np.ndarray:
        return np.linspace(self.highest**self.spacing, self.lowest**self.spacing, self.steps) ** (1 / self.spacing)


def draw_corner_counts(network: Denoiser, brief: Brief, rng: np.random.Generator) -> list[int]:
    """Counts as the corpus has them for such rooms; odd ones, which bring a slanted wall, only on request."""
    odds = network.corner_odds.cpu().numpy()[[KINDS[name] for name in brief.types], :, 4::2]
    # Rooms with a similar number of doors stand in where the corpus has few or none with this number.
    likeness = 0.02 ** np.abs(np.arange(odds.shape[1]) - np.array(brief.door_counts())[:, None])
    totals = (odds * likeness[..., None]).sum(1).cumsum(1)
    drawn = 4 + 2 * (totals < rng.random((len(totals), 1)) * totals[:, -1:]).sum(1)
    asked = brief.controls.corners | {room: len(loop) for room, loop in brief.controls.locks.items()}
    return [asked.get(room, count) for room, count in enumerate(drawn.tolist())]


@torch.inference_mode()
def sample(
    network: Denoiser,
    brief: Brief,
    seeds: Sequence[Sequence[int]],
    sampling: Sampling,
    trace: bool = False,
    on_step: Callable[[float], None] = lambda share: None,
) -> list[list[Layout]]:
    """For each seed a list that ends with its sample; with `trace`, every step before it too."""
    device = network.corner_odds.device
    generators = [np.random.default_rng(seed) for seed in seeds]
    counts = [draw_corner_counts(network, brief, rng) for rng in generators]
    plans = [encode(brief, corners) for corners in counts]
    tokens = collate(plans).to(device)
    draws = np.zeros((sampling.steps, *tokens.corners.shape), np.float32)
    for row, (rng, plan) in enumerate(zip(generators, plans, strict=True)):
        draws[:, row, : len(plan[-1])] = rng.standard_normal((sampling.steps, *plan[-1].shape), np.float32)
    noises = [take(noise, tokens.source) for noise in torch.from_numpy(draws).to(device) * sampling.temperature]

    levels = sampling.levels()
    angles = angle_of(torch.tensor(levels, dtype=torch.float32, device=device)).view(-1, 1, 1, 1)
    context, noisy, frames = network.context(tokens), noises[0], []
    for step, angle in enumerate(angles):
        frames += [noisy] * trace
        estimates, hidden = network(noisy, angle, context)
        clean = estimates[-1]
        if levels[step] < sampling.discrete_below:
            moves = network.lattice_logits(clean, hidden, angle, context).argmax(-1) - REACH
            clean = torch.where(
                tokens.fixed[..., None], clean, take((clean / CELL).round() + moves, tokens.source) * CELL
            )
        if step + 1 < sampling.steps:
            noisy = step_down(noisy, clean, noises[step + 1], angle, angles[step + 1], sampling.renewal)
        on_step((step + 1) / sampling.steps)
    drawn = torch.stack([*frames, clean], 1).cpu().numpy()
    return [[decode(frame, brief, corners) for frame in steps] for steps, corners in zip(drawn, counts, strict=True)]
