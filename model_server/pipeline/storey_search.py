"""Plans for one storey: sample, repair and rank, until there are enough or the budget is spent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from model_server.floorplan.layout import Conditioning, Layout
from model_server.pipeline.inpainting import patch_around, trouble
from model_server.pipeline.sampler import Sampler
from model_server.pipeline.stacking import StoreyPrompt
from model_server.repair.ranking import Candidate, choose
from model_server.repair.repairing import RepairFailure, repair

PATCHES = 2  # tried at once on each draft
STALE = 4  # rounds without progress, after which a draft is dropped
WORTH_REPAIRING = 1.5  # a draft with more trouble than this is mended only once it stops improving
# Below so many rooms, new samples beat second drafts while this share is good, and take turns in a set outline.
SMALL, FAIR_ODDS = 20, 0.3
SURE = 11  # with up to this many rooms nearly every sample is good, so the first batch has none to spare


@dataclass(frozen=True)
class Budget:
    """In samples for each plan asked for, so that a slow machine gives the same plans as a quick one."""

    patience: int  # after this many, a valid plan will do even if it is uncomfortable or like another
    limit: float
    hopeless: float = np.inf  # with no plan yet, give up once the least trouble times the samples spent passes this


@dataclass
class Draft:
    drawings: list[Layout]
    conditioning: Conditioning
    stale: int = 0
    remarked: Sequence[int] = ()  # rooms that were uncomfortable once mended

    @cached_property
    def troubles(self) -> np.ndarray:
        return trouble(self.drawings[-1], self.conditioning)

    @property
    def targets(self) -> np.ndarray:
        return self.troubles + 0.5 * np.isin(range(len(self.troubles)), self.remarked)

    @property
    def badness(self) -> float:
        return float(self.troubles.sum())


class StoreySearch:
    def __init__(self, sampler: Sampler, task: StoreyPrompt, alike: float, taken: Sequence[Candidate] = ()) -> None:
        self.sampler, self.task, self.alike, self.taken = sampler, task, alike, taken
        self.candidates: list[Candidate] = []
        self.drafts: list[Draft] = []  # samples that failed, or made an uncomfortable plan
        self.failures: list[RepairFailure] = []
        self.spent, self.least_badness = 0.0, np.inf

    def best(self, count: int, budget: Budget) -> list[Candidate]:
        turn, good, best, before = 0, 0, list[Candidate](), self.sampler.done
        small, placed = len(self.task.conditioning.types) < SMALL, self.task.conditioning.controls.placed
        doubt = placed or len(self.task.conditioning.types) > SURE
        while good < count and self.spent < count * (budget.limit if len(best) < count else budget.patience):
            turn += 1
            lacking, odds = count - good, (good + 4) / (self.spent + 4 + doubt)
            if not self.spent or (small and ((placed and turn % 2) or good + 1 >= FAIR_ODDS * self.spent)):
                self._draw(min(ceil(lacking / odds), 4 * count + 4, count * budget.patience), enough=count)
            elif not best and np.inf > self.least_badness * self.spent > budget.hopeless:
                break
            else:
                self._revise(lacking)
            best, good = choose(self.candidates, count, self.alike, self.taken)
            self.sampler.done = before + max(good, self.spent / budget.limit) * self.sampler.share_of_a_storey
        return best

    def _draw(self, count: int, enough: int | None = None) -> None:
        self.spent += count
        for drawings in self.sampler.draw(self.task, count):
            self._judge(Draft(drawings, self.task.conditioning))
            if enough == len(self.candidates) and choose(self.candidates, enough, self.alike, self.taken)[1] == enough:
                break

    def _revise(self, lacking: int) -> None:
        """Second drafts of the most promising samples, and a new sample for each that has gone stale."""
        self.drafts = sorted((draft for draft in self.drafts if draft.stale < STALE), key=lambda draft: draft.badness)
        chosen, self.drafts = self.drafts[:lacking], self.drafts[lacking : 2 * lacking]
        prompt, rng = self.task.prompts[0], self.sampler.rng
        patches = [patch_around(one.drawings[-1], one.targets, prompt, rng) for one in chosen for _ in range(PATCHES)]
        redrawn, cost = self.sampler.redraw(patches, len(prompt.types))
        self.spent += cost
        for number, draft in enumerate(chosen):
            own = slice(number * PATCHES, (number + 1) * PATCHES)
            history = draft.drawings if self.sampler.request.trace else []
            layouts = [
                patch.into(draft.drawings[-1], drawn) for patch, drawn in zip(patches[own], redrawn[own], strict=True)
            ]
            better = min(
                (Draft([*history, layout], draft.conditioning) for layout in layouts), key=lambda one: one.badness
            )
            better.stale = draft.stale = 0 if better.badness < 0.9 * draft.badness - 0.05 else draft.stale + 1
            self.least_badness = min(self.least_badness, draft.badness, better.badness)
            if better.badness > draft.badness + 0.2:
                self.drafts.append(draft)
            elif better.stale or better.badness < WORTH_REPAIRING:
                self._judge(better)
            else:
                self.drafts.append(better)
        if fresh := lacking - sum(draft.stale < STALE for draft in chosen):
            self._draw(fresh)

    def _judge(self, draft: Draft) -> None:
        self.sampler.report()
        if isinstance(result := repair(draft.drawings[-1], draft.conditioning), RepairFailure):
            self.failures.append(result)
        else:
            self.candidates.append(Candidate(draft.drawings, result, draft.conditioning))
            draft.remarked = [remark.room for remark in self.candidates[-1].remarks if remark.room is not None]
        if isinstance(result, RepairFailure) or self.candidates[-1].remarks:
            self.drafts.append(draft)
