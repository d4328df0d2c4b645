"""The whole pipeline: sample, repair, rank."""

from collections import Counter
from collections.abc import Callable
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


class Generator:
    def __init__(self, weights: Path, device: str = "auto") -> None:
        self.device, self.sampling = choose_device(device), Sampling()
        self.network = load_weights(weights)[0].to(self.device)
        self.fingerprint = fingerprint(weights)

    def generate(self, order: Order, on_progress: Callable[[float], None] = lambda share: None) -> Outcome:
        """Plans for a checked diagram. `on_progress` may raise, to cancel."""
        diagram, count, brief = order.diagram, order.count, order.diagram.brief()
        source = Source(method="model", seed=order.seed, weights=self.fingerprint)
        blind = {number for number, room in enumerate(diagram.rooms) if room.windows is False}
        raw: list[Plan] = []
        while order.raw and len(raw) < count:
            batch = self._draw(brief, order, len(raw), count - len(raw), lambda share: on_progress(len(raw) / count))
            raw += [raw_plan(diagram, brief, drawings, source) for drawings in batch]
        if order.raw:
            return Outcome(raw)

        candidates: list[Candidate] = []
        failures: Counter[Unmended] = Counter()
        best, good = choose(candidates, count)
        drawn = 0

        def report(batch_share: float) -> None:
            on_progress(max((good + 0.7 * batch_share * (count - good)) / count, drawn / (BUDGET * count)))

        while good < count and drawn < count * (BUDGET if len(best) < count else PATIENCE):
            wanted = ceil((count - good) * (drawn + 3) / (good + 2))
            for drawings in self._draw(brief, order, drawn, min(wanted, 4 * count + 4), report):
                drawn += 1
                report(1)
                result = mend(drawings[-1], brief)
                if isinstance(result, Unmended):
                    failures[result] += 1
                else:
                    candidates.append(Candidate(drawings, result, brief, blind))
            best, good = choose(candidates, count)
        plans = [finished_plan(diagram, candidate, source) for candidate in best]
        return Outcome(plans, shortfall(order, len(plans), drawn, failures) if len(plans) < count else None, drawn)

    def _draw(
        self, brief: Brief, order: Order, start: int, size: int, on_step: Callable[[float], None]
    ) -> list[list[Layout]]:
        most = max(BATCH_ROOMS // max(len(brief.types), len(brief.links)), 1)
        seeds = [(order.seed, number) for number in range(start, start + min(size, most))]
        return sample(self.network, brief, seeds, self.sampling, order.trace, on_step)
