"""Whole buildings, storey by storey."""

from collections import Counter
from collections.abc import Sequence

from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.likeness import ALIKE
from model_server.pipeline.prompts import prompt_for
from model_server.pipeline.sampler import Sampler
from model_server.pipeline.stacking import StoreyPrompt
from model_server.pipeline.storey_search import Budget, StoreySearch
from model_server.repair.ranking import Building, Candidate
from model_server.repair.repairing import RepairFailure

# The fallback can take over from a plain diagram, but seldom meets controls, so those get longer.
PLAIN, CONTROLLED, LIVE = Budget(8, 32, hopeless=130), Budget(8, 96, hopeless=400), Budget(1, 3)
LATER_STOREY = Budget(8, 12)
RESTARTS = 4  # from a new first storey, when no other fits it
ALL_BUT_EQUAL = 0.97


class Search:
    def __init__(self, sampler: Sampler) -> None:
        self.sampler, self.request, self.stack = sampler, sampler.request, sampler.stack
        self.failures: Counter[tuple[int, RepairFailure]] = Counter()

    def buildings(self) -> list[Building]:
        """The best that the model draws; there may be too few."""
        count, levels, found = self.request.count, self.stack.levels, list[Building]()
        budget = CONTROLLED if self.request.diagram.has_controls() else PLAIN
        for _ in range(RESTARTS if len(levels) > 1 and not self.request.live else 1):
            lacking = count - sum(not _remarks(building) for building in found)
            taken = [building[levels[0]] for building in found]
            firsts = self._storey(self.stack.task({}, self.sampler.rng), lacking, budget, taken) if lacking else []
            found += filter(None, map(self._completed, firsts))
            if not firsts:
                break
        return sorted(found, key=_remarks)[:count]

    def raw(self) -> list[dict[int, list[Layout]]]:
        """The first samples of each storey, which know nothing of each other."""
        tasks = [
            StoreyPrompt(level, conditioning, [prompt_for(conditioning)])
            for level, conditioning in self.stack.conditionings.items()
        ]
        storeys = [list(self.sampler.draw(task, self.request.count)) for task in tasks]
        return [dict(zip(self.stack.conditionings, drawings, strict=True)) for drawings in zip(*storeys, strict=True)]

    def _completed(self, first: Candidate) -> Building | None:
        building = {self.stack.levels[0]: first}
        while len(building) < len(self.stack.levels):
            task = self.stack.task(building, self.sampler.rng)
            if not (found := self._storey(task, 1, LATER_STOREY)):
                return None
            building[task.level] = found[0]
        return building

    def _storey(
        self, task: StoreyPrompt, count: int, budget: Budget, taken: Sequence[Candidate] = ()
    ) -> list[Candidate]:
        search = StoreySearch(self.sampler, task, self._alike(task.conditioning), taken)
        best = search.best(count, LIVE if self.request.live else budget)
        self.failures.update((task.level, failure) for failure in search.failures)
        return best

    def _alike(self, conditioning: Conditioning) -> float:
        """Plans that share a sketch or locked rooms cannot differ as much as free ones."""
        areas = conditioning.usual_areas()
        freedom = (1 - sum(areas[room] for room in conditioning.controls.locks) / sum(areas)) / (
            1 + bool(conditioning.controls.sketch)
        )
        return ALL_BUT_EQUAL if self.request.like else min(1 - (1 - ALIKE) * freedom, ALL_BUT_EQUAL)


def _remarks(building: Building) -> int:
    return sum(len(storey.remarks) for storey in building.values())
