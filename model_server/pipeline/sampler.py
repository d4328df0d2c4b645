"""The model at work on one order. It numbers the samples, which seeds them, and reports progress."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from model_server.diffusion.network import Denoiser
from model_server.diffusion.sampling import SampleInput, Sampling, sample
from model_server.floorplan.frame import Frame
from model_server.floorplan.layout import Conditioning, Layout
from model_server.pipeline import variations
from model_server.pipeline.inpainting import Patch
from model_server.pipeline.requests import Request
from model_server.pipeline.stacking import Stack, StoreyPrompt

BATCH_ROOMS = 300  # bounds a batch's memory
PATCH_NOISE, PATCH_ROOMS = 4.0, 12  # a patch starts from this noise, in metres, on the steps of so many rooms

Progress = Callable[[float], None]


class Sampler:
    def __init__(
        self, network: Denoiser, steps: int | None, request: Request, stack: Stack, frame: Frame, on_progress: Progress
    ) -> None:
        self.network, self.steps, self.request = network, steps, request
        self.stack, self.frame, self.on_progress = stack, frame, on_progress
        self.rng = np.random.default_rng([request.seed, request.batch])
        self.samples, self.done = 0, 0.0
        self.share_of_a_storey = 1 / request.count / len(stack.levels)

    def draw(self, task: StoreyPrompt, count: int) -> Iterator[list[Layout]]:
        request, prompts, start, sampling = (
            self.request,
            task.prompts,
            None,
            self._sampling(len(task.conditioning.types)),
        )
        if steered := variations.steer(request, self.stack.parts[task.level], task.conditioning, self.frame):
            prompts, start, sampling = [steered.prompt], steered.start, sampling.below(steered.noise)
        return self._sample(
            [(prompts[(self.samples + k) % len(prompts)], start) for k in range(count)], sampling, request.trace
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
        self, asked: Sequence[tuple[Conditioning, Layout | None]], sampling: Sampling, trace: bool
    ) -> Iterator[list[Layout]]:
        seeds = [(self.request.seed, self.request.batch, self.samples + k) for k in range(len(asked))]
        inputs = [
            SampleInput(conditioning, seed, start) for (conditioning, start), seed in zip(asked, seeds, strict=True)
        ]
        self.samples += len(asked)
        size = max(
            BATCH_ROOMS
            // max([1, *(max(len(conditioning.types), len(conditioning.links)) for conditioning, _ in asked)]),
            1,
        )
        for first in range(0, len(inputs), size):
            yield from sample(self.network, inputs[first : first + size], sampling, trace, self.report)
