"""The model at work on one request. It numbers the samples, which seeds them, and reports progress."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from model_server.diffusion.hints import HOME_AREA
from model_server.diffusion.sampling import SampleInput, Sampling
from model_server.floorplan.frame import Frame
from model_server.floorplan.layout import Conditioning, Layout
from model_server.pipeline import variations
from model_server.pipeline.inpainting import Patch
from model_server.pipeline.massing import with_envelope
from model_server.pipeline.model import Model
from model_server.pipeline.prompts import StoreyPrompt
from model_server.pipeline.requests import Request
from model_server.pipeline.stacking import Stack

BATCH_ROOMS = 300  # bounds a batch's memory
SIZED_STEPS = 1.6  # a building whose rooms have set areas takes so many times the steps
PATCH_NOISE = 8.0  # metres; a patch starts from this much
PATCH_ROOMS = 12  # and takes the steps of a sample of so many rooms
BATCH_PROGRESS = 0.6  # the share of what is left of a storey that one batch stands for
ALMOST_DONE = 0.99

Progress = Callable[[float], None]


class Sampler:
    def __init__(
        self, model: Model, steps: int | None, request: Request, stack: Stack, frame: Frame, on_progress: Progress
    ) -> None:
        self.model = model
        self.steps = steps
        self.request = request
        self.stack = stack
        self.frame = frame
        self.on_progress = on_progress
        self.rng = np.random.default_rng([request.seed, request.batch])
        self.samples = 0  # drawn so far, patches included
        self._turns = itertools.count()  # of the envelopes
        self.done = 0.0  # the share of the request
        self.share_of_a_storey = 1 / request.count / stack.different_storeys

    def draw(self, storey: StoreyPrompt, count: int) -> Iterator[list[Layout]]:
        """New samples, each as the drawings that end in it. They are drawn a batch at a time, as they are taken."""
        asked, sampling = self._asked(storey, count)
        return self._sample(asked, sampling, self.request.trace)

    def draw_each(self, storeys: Sequence[StoreyPrompt], count: int) -> list[list[list[Layout]]]:
        """So many new samples of each storey. They share a batch, with the steps of the one that needs the most."""
        if self.request.like or not storeys:  # a variation starts from a noise of its own
            return [list(self.draw(storey, count)) for storey in storeys]
        asks, samplings = zip(*(self._asked(storey, count) for storey in storeys), strict=True)
        longest = max(samplings, key=lambda sampling: (len(sampling.levels), sampling.levels[0]))
        samples = self._sample([one for asked in asks for one in asked], longest, self.request.trace)
        return [list(itertools.islice(samples, count)) for _ in storeys]

    def _asked(self, storey: StoreyPrompt, count: int) -> tuple[list[tuple[Conditioning, Layout | None]], Sampling]:
        prompts = storey.prompts
        start = None
        area = sum(prompts[0].usual_areas())
        sampling = self._sampling(len(storey.conditioning.types), area)
        if storey.conditioning.controls.areas and area > HOME_AREA and not self.steps:
            sampling = sampling.finer(SIZED_STEPS)
        if steered := variations.steer(self.request, self.stack.parts[storey.level], storey.conditioning, self.frame):
            prompts = [steered.prompt]
            start = steered.start
            sampling = sampling.below(steered.noise)
        told = [self._with_envelope(prompts[(self.samples + k) % len(prompts)], start) for k in range(count)]
        return [(prompt, start) for prompt in told], sampling

    def redraw(self, patches: Sequence[Patch], rooms: int) -> tuple[list[Layout], float]:
        """The patches drawn again, and their cost in whole samples of so many rooms."""
        sampling = self._sampling(PATCH_ROOMS).below(PATCH_NOISE)
        asked = [(patch.prompt, patch.start) for patch in patches]
        drawn = [steps[-1] for steps in self._sample(asked, sampling, trace=False)]
        work = len(sampling.levels) * sum(len(patch.rooms) for patch in patches)
        return drawn, work / rooms / len(self._sampling(rooms).levels)

    def report(self, batch_share: float = 1.0) -> None:
        """Pass on the progress, with some share of the present batch done. This is where a request is cancelled."""
        in_batch = BATCH_PROGRESS * batch_share * (1 - self.done) / self.stack.different_storeys
        self.on_progress(min(self.done + in_batch, ALMOST_DONE))

    def _with_envelope(self, prompt: Conditioning, start: Layout | None) -> Conditioning:
        """A variation keeps to an envelope like the one that it starts from."""
        if not self.model.config.envelopes:
            return prompt
        if start:
            return prompt.with_controls(envelope_corners=None if start.envelope is None else len(start.envelope))
        return with_envelope(prompt, next(self._turns), self.request.seed + self.request.batch)

    def _sampling(self, rooms: int, area: float = 0.0) -> Sampling:
        return Sampling.of(self.model.config, rooms, self.steps, area)

    def _sample(
        self, asked: Sequence[tuple[Conditioning, Layout | None]], sampling: Sampling, trace: bool
    ) -> Iterator[list[Layout]]:
        inputs = [
            SampleInput(prompt, (self.request.seed, self.request.batch, number), start)
            for number, (prompt, start) in enumerate(asked, self.samples)
        ]
        self.samples += len(asked)
        largest = max((max(len(prompt.types), len(prompt.links)) for prompt, _ in asked), default=1)
        size = max(BATCH_ROOMS // largest, 1)
        for first in range(0, len(inputs), size):
            yield from self.model.sample(inputs[first : first + size], sampling, trace, self.report)
