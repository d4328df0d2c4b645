"""The whole pipeline: sample, repair, rank."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import ceil
from pathlib import Path

from model_server.diffusion.devices import choose_device
from model_server.diffusion.sampler import Sampling, sample
from model_server.diffusion.weights import fingerprint, load_weights
from model_server.documents import finished_plan, raw_plan
from model_server.floorplan.layout import Brief, Layout
from model_server.floorplan.plan import Plan, Source
from model_server.orders import Order, Outcome, shortfall
from model_server.repair.mending import Unmended, mend
from model_server.repair.ranking import Candidate, choose

# Budgets count samples for each plan asked for, so that a slow machine gives the same plans as a quick one.
PATIENCE = 8  # after this many, a valid plan will do even if it is uncomfortable or like another
BUDGET = 64
BATCH_ROOMS = 300  # bounds a batch's memory

Progress = Callable[[float], None]


class Generator:
    def __init__(self, weights: Path, device: str = "auto") -> None:
        self.device, self.sampling = choose_device(device), Sampling()
        self.network = load_weights(weights)[0].to(self.device)
        self.fingerprint = fingerprint(weights)

    def generate(self, order: Order, on_progress: Progress = lambda share: None) -> Outcome:
        """Plans for a checked diagram. `on_progress` may raise, to cancel."""
        source = Source(method="model", seed=order.seed, weights=self.fingerprint)
        return (self._raw if order.raw else self._finished)(order, order.diagram.brief(), source, on_progress)

    def _finished(self, order: Order, brief: Brief, source: Source, on_progress: Progress) -> Outcome:
        count, drawn, good = order.count, 0, 0
        blind = {number for number, room in enumerate(order.diagram.rooms) if room.windows is False}
        candidates: list[Candidate] = []
        best: list[Candidate] = []
        failures: Counter[Unmended] = Counter()

        def report(batch_share: float) -> None:
            on_progress(max((good + 0.7 * batch_share * (count - good)) / count, drawn / (BUDGET * count)))

        while good < count and drawn < count * (BUDGET if len(best) < count else PATIENCE):
            # Enough to finish if the share of good samples so far holds.
            wanted = min(ceil((count - good) * (drawn + 3) / (good + 2)), 4 * count + 4)
            for drawings in self._draw(brief, order, range(drawn, drawn + wanted), report):
                drawn += 1
                report(1)
                result = mend(drawings[-1], brief)
                if isinstance(result, Unmended):
                    failures[result] += 1
                else:
                    candidates.append(Candidate(drawings, result, brief, blind))
            best, good = choose(candidates, count)
        plans = [finished_plan(order.diagram, candidate, source) for candidate in best]
        return Outcome(plans, shortfall(order, len(plans), drawn, failures) if len(plans) < count else None, drawn)

    def _raw(self, order: Order, brief: Brief, source: Source, on_progress: Progress) -> Outcome:
        plans: list[Plan] = []
        for drawings in self._draw(brief, order, range(order.count), lambda _: on_progress(len(plans) / order.count)):
            plans.append(raw_plan(order.diagram, brief, drawings, source))
        return Outcome(plans, samples=order.count)

    def _draw(self, brief: Brief, order: Order, numbers: range, on_step: Progress) -> Iterator[list[Layout]]:
        size = max(BATCH_ROOMS // max(len(brief.types), len(brief.links)), 1)
        for start in range(0, len(numbers), size):
            seeds = [(order.seed, number) for number in numbers[start : start + size]]
            yield from sample(self.network, brief, seeds, self.sampling, order.trace, on_step)
