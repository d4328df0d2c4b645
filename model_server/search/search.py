"""Sample, repair and rank, storey by storey, until there are enough plans or the budget is spent."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import ceil

import numpy as np

from model_server.diffusion.network import Denoiser
from model_server.diffusion.sampler import Request, Sampling, sample
from model_server.floorplan.bearing import Bearing
from model_server.floorplan.layout import Layout
from model_server.floorplan.likeness import ALIKE
from model_server.orders import Order
from model_server.repair.mending import Unmended, mend
from model_server.repair.ranking import Building, Candidate, choose
from model_server.search import likes
from model_server.search.prompts import prompt_for
from model_server.search.stacking import Stack, Task

# Budgets count samples for each plan asked for, so that a slow machine gives the same plans as a quick one.
PATIENCE = 8  # after this many, a valid plan will do even if it is uncomfortable or like another
BUDGET, LIVE_BUDGET, STOREY_BUDGET = 64, 4, 16
MOST_EFFORT = 2.0  # where few samples are good, later ones take up to this many times the steps
RESTARTS = 4  # from a new first storey, when no other fits it
BATCH_ROOMS = 300  # bounds a batch's memory
ALL_BUT_EQUAL = 0.97

Progress = Callable[[float], None]


class Search:
    def __init__(
        self, network: Denoiser, steps: int | None, order: Order, stack: Stack, bearing: Bearing, on_progress: Progress
    ) -> None:
        self.network, self.steps, self.order = network, steps, order
        self.stack, self.bearing, self.on_progress = stack, bearing, on_progress
        self.rng = np.random.default_rng([order.seed, order.batch])
        self.samples, self.done = 0, 0.0
        self.failures: Counter[tuple[int, Unmended]] = Counter()

    def buildings(self) -> list[Building]:
        """The best that the model draws; there may be too few."""
        count, levels, found = self.order.count, self.stack.levels, list[Building]()
        for _ in range(RESTARTS if len(levels) > 1 and not self.order.live else 1):
            lacking = count - sum(not _remarks(building) for building in found)
            taken = [building[levels[0]] for building in found]
            firsts = self._storey(self.stack.task({}, self.rng), lacking, BUDGET, taken) if lacking else []
            found += filter(None, map(self._completed, firsts))
            if not firsts:
                break
        return sorted(found, key=_remarks)[:count]

    def raw(self) -> list[dict[int, list[Layout]]]:
        """The first samples of each storey, which know nothing of each other."""
        tasks = [Task(level, brief, [prompt_for(brief)]) for level, brief in self.stack.briefs.items()]
        storeys = [list(self._draw(task, self.order.count)) for task in tasks]
        return [dict(zip(self.stack.briefs, drawings, strict=True)) for drawings in zip(*storeys, strict=True)]

    def _completed(self, first: Candidate) -> Building | None:
        building = {self.stack.levels[0]: first}
        while len(building) < len(self.stack.levels):
            task = self.stack.task(building, self.rng)
            if not (found := self._storey(task, 1, STOREY_BUDGET)):
                return None
            building[task.level] = found[0]
        return building

    def _storey(self, task: Task, count: int, budget: int, taken: Sequence[Candidate] = ()) -> list[Candidate]:
        budget, patience = (LIVE_BUDGET, 1) if self.order.live else (budget, PATIENCE)
        drawn, good, before = 0, 0, self.done
        candidates: list[Candidate] = []
        best: list[Candidate] = []
        while good < count and drawn < count * (budget if len(best) < count else patience):
            # Enough to finish if the share of good samples so far holds.
            wanted = min(ceil((count - good) * (drawn + 5) / (good + 4)), 4 * count + 4)
            for drawings in self._draw(task, wanted, min(max((drawn + 1) / (good + 1) / 2, 1), MOST_EFFORT)):
                drawn += 1
                self.on_progress(self.done)
                if isinstance(result := mend(drawings[-1], task.brief), Unmended):
                    self.failures[task.level, result] += 1
                else:
                    candidates.append(Candidate(drawings, result, task.brief))
            best, good = choose(candidates, count, ALL_BUT_EQUAL if self.order.like else ALIKE, taken)
            self.done = before + max(good, drawn / budget) / self.order.count / len(self.stack.levels)
        return best

    def _draw(self, task: Task, count: int, effort: float = 1.0) -> Iterator[list[Layout]]:
        order, prompts, start = self.order, task.prompts, None
        sampling = Sampling.of(self.network.config, len(task.brief.types), self.steps, effort)
        if order.like and (steered := likes.steer(order, self.stack.parts[task.level], task.brief, self.bearing)):
            prompts, start, sampling = [steered.prompt], steered.start, sampling.below(steered.noise)
        numbers = range(self.samples, self.samples + count)
        requests = [Request(prompts[k % len(prompts)], (order.seed, order.batch, k), start) for k in numbers]
        self.samples += count
        size = max(BATCH_ROOMS // max(len(task.brief.types), len(task.brief.links)), 1)
        for first in range(0, count, size):
            yield from sample(self.network, requests[first : first + size], sampling, order.trace, self._report)

    def _report(self, batch_share: float) -> None:
        self.on_progress(min(self.done + 0.6 * batch_share * (1 - self.done) / len(self.stack.levels), 0.99))


def _remarks(building: Building) -> int:
    return sum(len(storey.remarks) for storey in building.values())
