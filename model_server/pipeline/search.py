"""Whole buildings, storey by storey."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.likeness import ALIKE
from model_server.floorplan.plan import Plan
from model_server.pipeline.documents import PlanWriter
from model_server.pipeline.prompts import StoreyPrompt, prompt_for
from model_server.pipeline.requests import Failures
from model_server.pipeline.sampler import Sampler
from model_server.pipeline.stacking import Stack
from model_server.pipeline.storey_search import Budget, StoreySearch
from model_server.repair.ranking import Building, Candidate

PLAIN = Budget(patience=8, limit=32, hopeless=130)
CONTROLLED = Budget(patience=8, limit=96, hopeless=400)  # longer, since the fallback meets only some controls
CLOSEST = Budget(patience=6, limit=16, hopeless=130)
LATER_STOREY = Budget(patience=8, limit=12)
LIVE = Budget(patience=1, limit=3)
STARTS = 4  # from new first storeys, when no other storey fits them or the builder objects
ALL_BUT_EQUAL = 0.97  # a likeness


class _Found(NamedTuple):
    first: Candidate
    remarks: int
    plan: Plan


class Search:
    def __init__(self, sampler: Sampler, writer: PlanWriter, stack: Stack) -> None:
        self.sampler = sampler
        self.writer = writer
        self.request = sampler.request
        self.stack = stack
        self.failures: Failures = Counter()

    def plans(self, count: int, budget: Budget) -> list[Plan]:
        """The best that the model draws and the builder takes; there may be too few."""
        found: list[_Found] = []
        lacking = count
        for _ in range(1 if self.request.live else STARTS):
            taken = [one.first for one in found]
            firsts = self._best(self.stack.next_storey({}, self.sampler.rng), lacking, budget, taken)
            finished = [one for one in map(self._finished, firsts) if one]
            found += finished
            if len(self.stack.levels) > 1:  # an uncomfortable upper storey may do better on another one below
                lacking = count - sum(not one.remarks for one in found)
            else:
                lacking = len(firsts) - len(finished)
            if not (firsts and lacking):
                break
        return [one.plan for one in sorted(found, key=lambda one: one.remarks)[:count]]

    def _finished(self, first: Candidate) -> _Found | None:
        """The building that starts from one storey, if its other storeys are found and the builder takes it."""
        building: Building = {self.stack.levels[0]: first}
        while len(building) < len(self.stack.levels):
            storey = self.stack.next_storey(building, self.sampler.rng)
            if not (best := self._best(storey, 1, LATER_STOREY)):
                return None
            building[storey.level] = best[0]
        plan = self.writer.buildable_plan(building)
        return _Found(first, sum(len(one.remarks) for one in building.values()), plan) if plan else None

    def _best(
        self, storey: StoreyPrompt, count: int, budget: Budget, taken: Sequence[Candidate] = ()
    ) -> list[Candidate]:
        budget = LIVE if self.request.live else budget
        search = StoreySearch(self.sampler, storey, count, budget, self._alike(storey.conditioning), taken)
        best = search.best()
        self.failures.update((storey.level, failure) for failure in search.failures)
        return best

    def _alike(self, conditioning: Conditioning) -> float:
        """The likeness above which two plans count as one. With a sketch or locks they cannot differ as much."""
        if self.request.like:
            return ALL_BUT_EQUAL
        areas = conditioning.usual_areas()
        freedom = 1 - sum(areas[room] for room in conditioning.controls.locks) / sum(areas)
        if conditioning.controls.sketch:
            freedom /= 2
        return min(1 - (1 - ALIKE) * freedom, ALL_BUT_EQUAL)


def raw_buildings(sampler: Sampler) -> list[dict[int, list[Layout]]]:
    """The first samples of each storey, which know nothing of each other."""
    count = sampler.request.count
    samples = {
        level: list(sampler.draw(StoreyPrompt(level, conditioning, [prompt_for(conditioning)]), count))
        for level, conditioning in sampler.stack.conditionings.items()
    }
    return [{level: own[number] for level, own in samples.items()} for number in range(count)]
