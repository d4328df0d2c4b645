"""Whole buildings, storey by storey."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from model_server.floorplan.comfort import GUIDE
from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.likeness import ALIKE
from model_server.floorplan.plan import Plan
from model_server.pipeline.documents import PlanWriter
from model_server.pipeline.prompts import StoreyPrompt, prompt_for
from model_server.pipeline.requests import Failures
from model_server.pipeline.rising import Assignment, first_storey, storeys_ahead
from model_server.pipeline.sampler import Sampler
from model_server.pipeline.stacking import Stack
from model_server.pipeline.storey_search import Budget, StoreySearch
from model_server.repair.ranking import Building, Candidate
from model_server.repair.repairing import Reason, RepairFailure

PLAIN = Budget(patience=8, limit=32, hopeless=130)
CONTROLLED = Budget(patience=8, limit=96, hopeless=400)  # longer, since the fallback meets only some controls
CLOSEST = Budget(patience=6, limit=16, hopeless=130)
LATER_STOREY = Budget(patience=8, limit=12)
STUBBORN_STOREY = Budget(patience=8, limit=36, hopeless=130)  # one that has been given up before
LOOSENED = Budget(patience=4, limit=6)  # a storey that would not fill its outline
LIVE = Budget(patience=1, limit=3)
STARTS = 6  # from new first storeys, when no other storey fits them or the builder objects
FUSSY_STARTS = 3  # and so many of them when one only fits uncomfortably
FIRST_SAMPLES = 2  # of each later storey
ALL_BUT_EQUAL = 0.97  # a likeness

OnPlan = Callable[[Plan], None]


class _Found(NamedTuple):
    building: Building
    plan: Plan

    def flaws(self) -> int:
        return len(self.plan.report.remarks) if self.plan.report else 0


class Search:
    def __init__(self, sampler: Sampler, writer: PlanWriter, stack: Stack, on_first: OnPlan | None = None) -> None:
        """`on_first` is given a plan to look at, if one is found while the search for the others goes on."""
        self.on_first = on_first
        self.sampler = sampler
        self.writer = writer
        self.request = sampler.request
        self.stack = stack
        self.failures: Failures = Counter()
        self._given_up: set[int] = set()  # storeys

    def plans(self, count: int, budget: Budget) -> list[Plan]:
        """The best that the model draws and the builder takes; there may be too few."""
        found: list[_Found] = []
        lacking = count
        level = self.stack.levels[0]
        for start in range(1 if self.request.live else STARTS):
            taken = [one.building[level] for one in found]
            firsts = self._best(first_storey(self.stack, self.sampler.rng), lacking, budget, taken)
            for building in self._finished([{level: first} for first in firsts]):
                if plan := self.writer.buildable_plan(building):
                    found.append(_Found(building, plan))
            # An uncomfortable storey may do better on another one below.
            is_fussy = start + 1 < FUSSY_STARTS
            settled = sum(not (is_fussy and self._has_poor_later_storey(one.building)) for one in found)
            lacking = count - settled
            is_exhausted = len(self.stack.levels) == 1 and len(found) - len(taken) == len(firsts)
            if not firsts or lacking <= 0 or is_exhausted:
                break
            if found:
                self._show_first(min(found, key=_Found.flaws).building)
        return [one.plan for one in sorted(found, key=_Found.flaws)[:count]]

    def _show_first(self, building: Building) -> None:
        if self.on_first and len(building) == len(self.stack.levels) and (plan := self.writer.buildable_plan(building)):
            self.on_first(plan)
            self.on_first = None

    def _has_poor_later_storey(self, building: Building) -> bool:
        later = (level for level in self.stack.levels[1:] if level not in self.stack.repeats)
        return any(remark.kind != GUIDE for level in later for remark in building[level].remarks)

    def _finished(self, buildings: list[Building]) -> list[Building]:
        """Those whose other storeys are found. All the storeys that can be drawn at once share their first batch."""
        while rising := [one for one in map(self._with_repeats, buildings) if len(one) < len(self.stack.levels)]:
            aheads = [storeys_ahead(self.stack, building, self.sampler.rng) for building in rising]
            storeys = [assignment.storey for ahead in aheads for assignment in ahead]
            samples = iter(self.sampler.draw_each(storeys, FIRST_SAMPLES))
            for building, ahead in zip(rising, aheads, strict=True):
                if not self._raise(building, [(assignment, next(samples)) for assignment in ahead]):
                    buildings = [other for other in buildings if other is not building]
        return buildings

    def _with_repeats(self, building: Building) -> Building:
        """Adds the next storeys, for as long as they repeat drawn ones."""
        for level in self.stack.levels[len(building) :]:
            if not (storey := self.stack.repetition(level, building)):
                break
            building[level] = storey
        return building

    def _raise(self, building: Building, ahead: list[tuple[Assignment, list[list[Layout]]]]) -> bool:
        """Adds storeys, up to one that departs from its outline. False if one is not found."""
        if not ahead:
            self.failures[self.stack.levels[len(building)], RepairFailure(Reason.STOREY)] += 1
        for assignment, samples in ahead:
            level = assignment.storey.level
            if self.stack.levels[len(self._with_repeats(building))] != level:
                break
            budget = STUBBORN_STOREY if level in self._given_up else LATER_STOREY
            best = self._best(assignment.given(self.stack, building), 1, budget, first=samples)
            departs = assignment.fills and not best
            if departs:
                best = self._best(assignment.loosened().given(self.stack, building), 1, LOOSENED, first=samples)
            if not best:
                self._given_up.add(level)
                return False
            building[level] = best[0]
            if departs:
                break
        return bool(ahead)

    def _best(
        self,
        storey: StoreyPrompt,
        count: int,
        budget: Budget,
        taken: Sequence[Candidate] = (),
        first: Sequence[list[Layout]] = (),
    ) -> list[Candidate]:
        budget = LIVE if self.request.live else budget
        search = StoreySearch(self.sampler, storey, count, budget, self._alike(storey.conditioning), taken)
        best = search.best(first, lambda best: self._show_first({storey.level: best}))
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
