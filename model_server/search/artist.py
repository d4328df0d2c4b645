"""The model at work on one order. It numbers the samples, which seeds them, and reports progress."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from model_server.diffusion.network import Denoiser
from model_server.diffusion.sampler import Request, Sampling, sample
from model_server.floorplan.bearing import Bearing
from model_server.floorplan.layout import Brief, Layout
from model_server.orders import Order
from model_server.search import likes
from model_server.search.second_draft import Patch
from model_server.search.stacking import Stack, Task

BATCH_ROOMS = 300  # bounds a batch's memory
PATCH_NOISE, PATCH_ROOMS = 4.0, 12  # a patch starts from this noise, in metres, on the steps of so many rooms

Progress = Callable[[float], None]


class Artist:
    def __init__(
        self, network: Denoiser, steps: int | None, order: Order, stack: Stack, bearing: Bearing, on_progress: Progress
    ) -> None:
        self.network, self.steps, self.order = network, steps, order
        self.stack, self.bearing, self.on_progress = stack, bearing, on_progress
        self.rng = np.random.default_rng([order.seed, order.batch])
        self.samples, self.done = 0, 0.0
        self.share_of_a_storey = 1 / order.count / len(stack.levels)

    def draw(self, task: Task, count: int) -> Iterator[list[Layout]]:
        order, prompts, start, sampling = self.order, task.prompts, None, self._sampling(len(task.brief.types))
        if steered := likes.steer(order, self.stack.parts[task.level], task.brief, self.bearing):
            prompts, start, sampling = [steered.prompt], steered.start, sampling.below(steered.noise)
        return self._sample(
            [(prompts[(self.samples + k) % len(prompts)], start) for k in range(count)], sampling, order.trace
        )

    def redraw(self, patches: Sequence[Patch], rooms: int) -> tuple[list[Layout], float]:
        """The patches drawn again, and their cost in whole samples of so many rooms."""
        sampling = self._sampling(PATCH_ROOMS).below(PATCH_NOISE)
        drawn = [
            steps[-1] for steps in self._sample([(patch.prompt, patch.start) for patch in patches], sampling, False)
        ]
        work = len(sampling.levels) * sum(len(patch.rooms) for patch in patches)
        return drawn, work / rooms / len(self._sampling(rooms).levels)

    def report(self, batch_share: float = 1.0) -> None:
        self.on_progress(min(self.done + 0.6 * batch_share * (1 - self.done) / len(self.stack.levels), 0.99))

    def _sampling(self, rooms: int) -> Sampling:
        return Sampling.of(self.network.config, rooms, self.steps)

    def _sample(
        self, asked: Sequence[tuple[Brief, Layout | None]], sampling: Sampling, trace: bool
    ) -> Iterator[list[Layout]]:
        seeds = [(self.order.seed, self.order.batch, self.samples + k) for k in range(len(asked))]
        requests = [Request(brief, seed, start) for (brief, start), seed in zip(asked, seeds, strict=True)]
        self.samples += len(asked)
        size = max(BATCH_ROOMS // max([1, *(max(len(brief.types), len(brief.links)) for brief, _ in asked)]), 1)
        for first in range(0, len(requests), size):
            yield from sample(self.network, requests[first : first + size], sampling, trace, self.report)
