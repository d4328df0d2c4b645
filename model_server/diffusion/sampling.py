"""From noise to drawings, all in one batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model_server.diffusion.config import Config
from model_server.diffusion.corner_counts import with_spare_corners, without_spare_corners
from model_server.diffusion.hints import UNIT
from model_server.diffusion.layers import Context
from model_server.diffusion.network import Denoiser
from model_server.diffusion.schedule import CANVAS, add_noise, angle_of, cosine_metres, step_down
from model_server.diffusion.tokens import Tokens, collate, decode, encode, take
from model_server.floorplan.layout import Conditioning, Layout

FEWEST_STEPS, STEPS_PER_ROOT = 0.7, 2.9
HIGHEST, LOWEST = 5.0, 0.12  # metres of noise; the highest is for each root of a room
DISTILLED_FEWEST_STEPS, DISTILLED_STEPS_PER_ROOT, DISTILLED_LOWEST = 1.4, 0.8, 0.6
ROOM_AREA = 20.0  # m²; larger rooms need as much noise as several
SPACING = 0.1  # the steps are even in the level to this power
PAPERS_STEPS, PAPERS_DISCRETE_TIME = 1000, 0.0315
NEXT_LEVEL = 0.65  # of a level that sampling starts from, at most


@dataclass(frozen=True)
class Sampling:
    levels: tuple[float, ...]  # the noise at each step, in metres
    discrete_below: float = 0.2
    renewal: float = 10.0
    temperature: float = 0.55
    lead: float = 0.55  # a step aims this far past the estimate, along its last change; without it, rooms shrink

    @classmethod
    def of(cls, config: Config, rooms: int, steps: int | None = None, area: float = 0.0) -> "Sampling":
        """A larger plan needs more noise to hide it, and more steps to settle."""
        if config.schedule == "cosine":
            levels = cosine_metres(torch.linspace(1, 0.001, steps or PAPERS_STEPS)).tolist()
            discrete_below = float(cosine_metres(torch.tensor(PAPERS_DISCRETE_TIME)))
            return cls(tuple(levels), discrete_below, renewal=1.0, temperature=1.0, lead=0.0)
        highest = HIGHEST * max(rooms, area / ROOM_AREA if config.scales else 0) ** 0.5
        if config.distilled:
            levels = noise_levels(highest, DISTILLED_LOWEST, steps or distilled_steps(rooms))
            return cls(tuple(levels), DISTILLED_LOWEST / NEXT_LEVEL, renewal=inf, temperature=1.0, lead=0.0)
        return cls(tuple(noise_levels(highest, LOWEST, steps or round(FEWEST_STEPS + STEPS_PER_ROOT * rooms**0.5))))

    def finer(self, factor: float) -> "Sampling":
        """The same range of noise, in so many times the steps."""
        places = np.linspace(0, len(self.levels) - 1, round(factor * len(self.levels)))
        return replace(self, levels=tuple(np.exp(np.interp(places, range(len(self.levels)), np.log(self.levels)))))

    def below(self, metres: float) -> "Sampling":
        """The last steps alone, for a sample that has a drawing to start from."""
        return replace(self, levels=(metres, *(level for level in self.levels if level < NEXT_LEVEL * metres)))


def noise_levels(highest: float, lowest: float, steps: int) -> list[float]:
    """In metres, for each step."""
    return (np.linspace(highest**SPACING, lowest**SPACING, steps) ** (1 / SPACING)).tolist()


def distilled_steps(rooms: float) -> int:
    """How many steps a distilled network takes for so many rooms."""
    return round(DISTILLED_FEWEST_STEPS + DISTILLED_STEPS_PER_ROOT * rooms**0.5)


class SampleInput(NamedTuple):
    conditioning: Conditioning
    seed: Sequence[int]
    start: Layout | None = None


@torch.inference_mode()
def sample(
    network: Denoiser,
    inputs: Sequence[SampleInput],
    sampling: Sampling,
    trace: bool = False,
    on_step: Callable[[float], None] = lambda share: None,
) -> list[list[Layout]]:
    """For each input a list that ends with its sample; with `trace`, every step before it too."""
    device, steps = network.device, len(sampling.levels)
    generators = [np.random.default_rng(one.seed) for one in inputs]
    asked = [one.conditioning for one in inputs]
    drawn_counts = network.corner_counts.draw(asked, generators)
    if network.config.spare_corners:
        drawn_counts = list(map(with_spare_corners, drawn_counts, asked, generators))
    shapes = [
        (conditioning, list(map(len, start.rooms)) if start else counts, start)
        for (conditioning, _, start), counts in zip(inputs, drawn_counts, strict=True)
    ]
    plans = [encode(*shape) for shape in shapes]
    tokens = collate(plans).to(device)
    noises = _noises(tokens, [len(plan[-1]) for plan in plans], generators, sampling)
    angles = angle_of(torch.tensor(sampling.levels, dtype=torch.float32, device=device)).view(-1, 1, 1, 1)
    context = network.context(tokens)

    noisy = add_noise(tokens.corners, noises[0], angles[0])
    history, previous = [], None
    for step, angle in enumerate(angles):
        if trace:
            history.append(noisy)
        clean = predict(network, noisy, angle, context, exact=sampling.levels[step] < sampling.discrete_below)
        if step + 1 < steps:
            aim = clean if previous is None else clean.lerp(previous, -sampling.lead)
            noisy = step_down(noisy, aim, noises[step + 1], angle, angles[step + 1], sampling.renewal)
            previous = clean
        on_step((step + 1) / steps)
    drawings = torch.stack([*history, clean], 1).cpu().numpy()
    samples = [[decode(drawing, *shape) for drawing in row] for row, shape in zip(drawings, shapes, strict=True)]
    for *_, layout in samples if network.config.spare_corners else ():
        layout.rooms = list(map(without_spare_corners, layout.rooms))
    return samples


def _noises(
    tokens: Tokens, slots: Sequence[int], generators: Sequence[np.random.Generator], sampling: Sampling
) -> list[Tensor]:
    """The noise of each step. A plan's own generator draws it, so the rest of the batch changes nothing."""
    steps = len(sampling.levels)
    draws = np.zeros((steps, *tokens.corners.shape), np.float32)
    for row, (rng, count) in enumerate(zip(generators, slots, strict=True)):
        draws[:, row, :count] = rng.standard_normal((steps, count, 2), np.float32)
    noises = torch.from_numpy(draws).to(tokens.corners.device) * sampling.temperature
    return [take(noise, tokens.source) for noise in noises]


def predict(network: Denoiser, noisy: Tensor, angle: Tensor, context: Context, exact: bool) -> Tensor:
    """The clean corners. With `exact`, the discrete branch has the last word."""
    estimates, hidden = network(noisy, angle, context)
    clean, tokens = estimates[-1], context.tokens
    if network.config.predicts == "noise":  # at high levels such an estimate is wild
        clean = clean.clamp(-CANVAS / 2 / UNIT, CANVAS / 2 / UNIT)
    if not (exact and network.code):
        return clean
    corners = network.code.corners(network.discretise(clean, hidden, angle, context), clean)
    return torch.where(tokens.fixed[..., None], tokens.corners, take(corners, tokens.source))
