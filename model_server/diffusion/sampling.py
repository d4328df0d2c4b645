"""From noise to drawings, all in one batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch

from model_server.diffusion.config import Config
from model_server.diffusion.network import Denoiser
from model_server.diffusion.schedule import CANVAS, add_noise, angle_of, cosine_metres, step_down
from model_server.diffusion.tokens import KINDS, UNIT, collate, decode, encode, take
from model_server.floorplan.layout import Conditioning, Layout

FEWEST_STEPS, STEPS_PER_ROOT = 0.7, 2.9
HIGHEST, LOWEST = 5.0, 0.12  # metres of noise; the highest is for each root of a room
SPACING = 0.1  # the steps are even in the level to this power


@dataclass(frozen=True)
class Sampling:
    levels: tuple[float, ...]  # the noise at each step, in metres
    discrete_below: float = 0.2
    renewal: float = 4.0
    temperature: float = 0.55
    lead: float = 0.55  # a step aims this far past the estimate, along its last change; without it, rooms shrink

    @classmethod
    def of(cls, config: Config, rooms: int, steps: int | None = None) -> "Sampling":
        """A larger plan needs more noise to hide it, and more steps to settle."""
        if config.schedule == "cosine":
            levels = cosine_metres(torch.linspace(1, 0.001, steps or 1000)).tolist()
            return cls(
                tuple(levels), float(cosine_metres(torch.tensor(0.0315))), renewal=1.0, temperature=1.0, lead=0.0
            )
        steps = steps or round(FEWEST_STEPS + STEPS_PER_ROOT * rooms**0.5)
        return cls(tuple(np.linspace((HIGHEST * rooms**0.5) ** SPACING, LOWEST**SPACING, steps) ** (1 / SPACING)))

    def below(self, metres: float) -> "Sampling":
        """The last steps alone, for a sample that has a drawing to start from."""
        return replace(self, levels=(metres, *(level for level in self.levels if level < 0.65 * metres)))


class SampleInput(NamedTuple):
    conditioning: Conditioning
    seed: Sequence[int]
    start: Layout | None = None


def draw_corner_counts(network: Denoiser, conditioning: Conditioning, rng: np.random.Generator) -> list[int]:
    """Counts as the corpus has them for such rooms; odd ones, which bring a slanted wall, only on request."""
    odds, doors = (
        network.corner_odds.cpu().numpy()[[KINDS[name] for name in conditioning.types], :, 4::2],
        conditioning.door_counts(),
    )
    # Rooms with a similar number of doors stand in where the corpus has few or none with this number.
    likeness = 0.02 ** np.abs(np.arange(odds.shape[1]) - np.array(doors)[:, None])
    totals = (odds * likeness[..., None]).sum(1).cumsum(1)
    drawn = 4 + 2 * (totals < rng.random((len(totals), 1)) * totals[:, -1:]).sum(1)
    if conditioning.controls.angled:  # large rooms with few doors are the likeliest to hold a corner of the house
        appeal = np.array(conditioning.usual_areas()) / (1 + np.array(doors)) * rng.uniform(0.5, 1, len(doors))
        drawn[np.argsort(-appeal)[: 1 + len(doors) // 3]] += 1
    asked = conditioning.controls.corners | {room: len(loop) for room, loop in conditioning.controls.locks.items()}
    return [asked.get(room, count) for room, count in enumerate(drawn.tolist())]


@torch.inference_mode()
def sample(
    network: Denoiser,
    inputs: Sequence[SampleInput],
    sampling: Sampling,
    trace: bool = False,
    on_step: Callable[[float], None] = lambda share: None,
) -> list[list[Layout]]:
    """For each request a list that ends with its sample; with `trace`, every step before it too."""
    device, steps = network.corner_odds.device, len(sampling.levels)
    generators = [np.random.default_rng(one.seed) for one in inputs]
    shapes = [
        (conditioning, list(map(len, start.rooms)) if start else draw_corner_counts(network, conditioning, rng), start)
        for (conditioning, _, start), rng in zip(inputs, generators, strict=True)
    ]
    plans = [encode(*shape) for shape in shapes]
    tokens = collate(plans).to(device)
    draws = np.zeros((steps, *tokens.corners.shape), np.float32)
    for row, (rng, plan) in enumerate(zip(generators, plans, strict=True)):
        draws[:, row, : len(plan[-1])] = rng.standard_normal((steps, *plan[-1].shape), np.float32)
    noises = [take(noise, tokens.source) for noise in torch.from_numpy(draws).to(device) * sampling.temperature]

    angles = angle_of(torch.tensor(sampling.levels, dtype=torch.float32, device=device)).view(-1, 1, 1, 1)
    context, noisy, drawings_so_far = network.context(tokens), add_noise(tokens.corners, noises[0], angles[0]), []
    before = noisy
    for step, angle in enumerate(angles):
        drawings_so_far += [noisy] * trace
        estimates, hidden = network(noisy, angle, context)
        clean = estimates[-1]
        if network.config.predicts == "noise":  # at high levels such an estimate is wild
            clean = clean.clamp(-CANVAS / 2 / UNIT, CANVAS / 2 / UNIT)
        if network.code and sampling.levels[step] < sampling.discrete_below:
            exact = network.code.corners(network.discretise(clean, hidden, angle, context), clean)
            clean = torch.where(tokens.fixed[..., None], tokens.corners, take(exact, tokens.source))
        if step + 1 < steps:
            aim, before = clean.lerp(before, -sampling.lead) if step else clean, clean
            noisy = step_down(noisy, aim, noises[step + 1], angle, angles[step + 1], sampling.renewal)
        on_step((step + 1) / steps)
    drawn = torch.stack([*drawings_so_far, clean], 1).cpu().numpy()
    return [[decode(drawing, *shape) for drawing in row] for row, shape in zip(drawn, shapes, strict=True)]
