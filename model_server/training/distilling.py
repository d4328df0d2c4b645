"""Distillation by distribution matching: a student learns to draw in a few steps what its teacher draws in many.

A critic learns to denoise the student's drawings. Where it and the teacher disagree about a noised drawing, the
student draws what the corpus would not, and is moved the teacher's way. It is also moved away from plain flaws.
The student always starts from its own earlier step, so it learns to mend its own mistakes.
"""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor

from model_server.corpus.examples import Example
from model_server.diffusion.config import Config
from model_server.diffusion.hints import HOME_AREA, HOME_ROOMS, LOG_SCALE, ROOM_COUNT
from model_server.diffusion.layers import Context
from model_server.diffusion.network import Denoiser
from model_server.diffusion.sampling import (
    DISTILLED_LOWEST,
    HIGHEST,
    LOWEST,
    ROOM_AREA,
    SPACING,
    distilled_steps,
    predict,
)
from model_server.diffusion.schedule import add_noise, angle_of
from model_server.diffusion.tokens import Tokens
from model_server.training.batches import Batch
from model_server.training.flaws import flaws
from model_server.training.objective import EARLY_STAGE_WEIGHT, corner_noise, scaled_error
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import Recipe
from model_server.training.trainer import Trainer

CRITIC_RATE = 4.0  # times the student's, so that it keeps up
TOKENS_PER_ROOM = 2.4
EXTRA_STEPS = (-1, 1, 2, 0, 1, 0)  # by turns, so that the student does well with more steps and with fewer
LEAST_CORRECTION = 1e-4
LEVEL_PLAY = 0.3  # the highest and lowest levels vary by so much in their logarithms
FINEST = 0.08  # metres of noise at which a last step is compared
BELOW_NEXT = 0.6  # another step is compared down to this share of the next one's level
WHOLE_RANGE_ODDS = 0.2  # that a step is compared at any higher level, not only below its own
FLAWS_BELOW = 2.5  # metres; a drawing from more noise than this may be rough


class Distiller(Trainer):
    def __init__(
        self, examples: Sequence[Example], config: Config, recipe: Recipe, group: ProcessGroup, compiled: bool = False
    ) -> None:
        super().__init__(examples, config, recipe, group, compiled)
        self.teacher = copy.deepcopy(self.ema)
        self.critic = copy.deepcopy(self.ema).requires_grad_()
        self.learners.append(self.critic)
        self.optimisers += self._optimisers_for(self.critic)
        self.rate_factors += [CRITIC_RATE] * len(self.rate_factors)
        self._flaws = torch.compile(flaws, dynamic=True) if compiled else flaws
        if compiled:
            self.teacher.compile_parts()
            self.critic.compile_parts()

    @property
    def networks(self) -> dict[str, Denoiser]:
        return super().networks | {"teacher": self.teacher, "critic": self.critic}

    def losses(self, batch: Batch, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """The error that is shown is the flaws of the last step, for each coordinate."""
        usual_steps = distilled_steps(batch.tokens.labels.shape[1] / TOKENS_PER_ROOM)
        steps = max(usual_steps + EXTRA_STEPS[self.step % len(EXTRA_STEPS)], 2)
        plans = max(len(batch.tokens.labels) * self.recipe.noisings // steps, self.group.size)
        once = batch.tokens.select(slice(self.group.rank, plans, self.group.size))
        levels = _levels(once, steps, generator)  # [steps, B]
        noisy = self._walk(once, levels, generator)  # [steps B, C, 2]
        tokens = once.repeated(steps)
        angle = angle_of(levels).view(-1, 1, 1)

        context = self.network.context(tokens)
        (*sketches, drawing), hidden = self.network(noisy, angle, context)
        push, critics_loss = self._criticism(drawing.detach(), tokens, _compared_levels(levels, generator), generator)
        with torch.autocast(drawing.device.type, enabled=False):
            flawed = self._flaws(drawing, tokens)  # [steps B]
        strictness = self.recipe.flaw_weight / (1 + (levels.flatten() / FLAWS_BELOW) ** 2)
        # Each level counts alike in what the network predicts, as it does in training.
        emphasis = scaled_error(torch.ones_like(angle), torch.zeros_like(angle), angle, context, self.network.config)
        loss = (emphasis.flatten() * ((drawing * push).sum((1, 2)) + strictness * flawed)).sum()
        loss += EARLY_STAGE_WEIGHT * sum(self._squared_error(one, drawing.detach(), angle, context) for one in sketches)
        last = slice(-len(once.labels), None)
        loss += steps * self._discrete_loss(drawing[last].detach(), hidden[last].detach(), angle[last], once)
        coordinates = (2 * _drawn(tokens).sum() * self.group.size).clamp(min=1)
        return (loss + critics_loss) / coordinates, steps * flawed[last].detach().sum() / coordinates

    def _criticism(
        self, drawing: Tensor, tokens: Tokens, levels: Tensor, generator: torch.Generator
    ) -> tuple[Tensor, Tensor]:
        """The gradient that moves the student's drawings towards the corpus, and the critic's own loss."""
        angle = angle_of(levels).view(-1, 1, 1)
        noised = add_noise(drawing, corner_noise(tokens, generator), angle)
        with torch.no_grad():
            taught = self.teacher(noised, angle, self.teacher.context(tokens))[0][-1]
        context = self.critic.context(tokens)
        estimates = self.critic(noised, angle, context)[0]
        *early, last = (self._squared_error(one, drawing, angle, context) for one in estimates)
        drawn = _drawn(tokens)
        correction = ((drawing - taught).abs() * drawn).sum((1, 2), True) / (2 * drawn.sum((1, 2), True)).clamp(min=1)
        push = (estimates[-1].detach() - taught) * drawn / correction.clamp(min=LEAST_CORRECTION)
        return push, last + EARLY_STAGE_WEIGHT * sum(early)

    def _discrete_loss(self, drawing: Tensor, hidden: Tensor, angle: Tensor, tokens: Tokens) -> Tensor | float:
        """The student's discrete branch learns where the teacher's last step would put the corners."""
        if not (code := self.network.code):
            return 0.0
        with torch.no_grad():
            quiet = angle_of(torch.full_like(angle, LOWEST))
            exact = predict(self.teacher, quiet.cos() * drawing, quiet, self.teacher.context(tokens), exact=True)
        output = self.network.discretise(drawing, hidden, angle, self.network.context(tokens))
        return code.weight * (code.loss(output, drawing, exact) * _drawn(tokens)).sum()

    def _squared_error(self, estimate: Tensor, clean: Tensor, angle: Tensor, context: Context) -> Tensor:
        error = scaled_error(estimate, clean, angle, context, self.network.config)
        return (error.square() * _drawn(context.tokens)).sum()

    @torch.no_grad()
    def _walk(self, tokens: Tokens, levels: Tensor, generator: torch.Generator) -> Tensor:
        """What the student is given at each step as it samples."""
        context = self.network.context(tokens)
        angles = angle_of(levels)[..., None, None]
        drawing = torch.zeros_like(tokens.corners)
        inputs = []
        for angle in angles:
            inputs.append(add_noise(drawing, corner_noise(tokens, generator), angle))
            if len(inputs) < len(angles):
                drawing = self.network(inputs[-1], angle, context)[0][-1]
        torch.clear_autocast_cache()  # it now holds weights without their gradients
        return torch.cat(inputs)


def _drawn(tokens: Tokens) -> Tensor:
    """[B, C, 1]: one for each corner that the network draws."""
    return (tokens.real & ~tokens.fixed)[..., None].float()


def _uniform(like: Tensor, generator: torch.Generator) -> Tensor:
    return torch.rand(like.shape, generator=generator, device=like.device)


def _levels(tokens: Tokens, steps: int, generator: torch.Generator) -> Tensor:
    """[steps, B], in metres: about the sampler's own."""
    rooms = HOME_ROOMS * tokens.hints[:, 0, ROOM_COUNT].exp()
    log_scale = tokens.hints[:, 0, LOG_SCALE]
    area = HOME_AREA * (2 * log_scale).exp() * (log_scale > 0)
    highest = (
        HIGHEST * torch.maximum(rooms, area / ROOM_AREA).sqrt() * (-2 * LEVEL_PLAY * _uniform(rooms, generator)).exp()
    )
    lowest = DISTILLED_LOWEST * (LEVEL_PLAY * (2 * _uniform(rooms, generator) - 1)).exp()
    shares = torch.linspace(0, 1, steps, device=rooms.device)[:, None]
    return torch.lerp(highest**SPACING, lowest**SPACING, shares) ** (1 / SPACING)


def _compared_levels(levels: Tensor, generator: torch.Generator) -> Tensor:
    """For each step, a level at which its drawing must pass for one of the corpus."""
    low = torch.cat([BELOW_NEXT * levels[1:], torch.full_like(levels[:1], FINEST)])
    high = torch.where(_uniform(levels, generator) < WHOLE_RANGE_ODDS, levels[:1], levels)
    return low * (high / low) ** _uniform(levels, generator)
