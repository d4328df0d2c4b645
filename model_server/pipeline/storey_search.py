"""Plans for one storey: sample, repair and rank, until there are enough or the budget is spent.

Each round either draws new samples, or inpaints the most promising of those that failed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, inf, isfinite

import numpy as np

from model_server.floorplan.layout import Conditioning, Layout
from model_server.pipeline.inpainting import patch_around, trouble
from model_server.pipeline.prompts import StoreyPrompt
from model_server.pipeline.sampler import Sampler
from model_server.repair.ranking import Candidate, Choice, choose
from model_server.repair.repairing import RepairFailure, repair

# New samples
SMALL = 20  # from so many rooms on, inpainting is always cheaper than a new sample
FAIR_ODDS = 0.3  # below that, new samples are cheaper while this share of them is good
PRIOR_SAMPLES = 4  # the odds of a good sample are estimated as if so many good ones had come first
REPEAT_PATIENCE = 1.75  # a plan that is like another will do only after so many times the patience
PRIOR_FAILURES = 1  # and, for a house, so many bad ones: a second batch costs more than a larger first one
SURE = 10  # with up to so many rooms, nearly every sample is good
LARGEST_BATCH = 4  # samples for each plan asked for, and so many more

# Inpainting. Trouble is measured in about one for each thing that is wrong.
PATCHES = 2  # tried at once on each draft
STALE = 4  # rounds without progress, after which a draft is dropped
PROGRESS_SHARE, PROGRESS_STEP = 0.1, 0.05  # a patch makes progress if the trouble falls by both
SETBACK = 0.2  # a patch that adds more trouble is undone
WORTH_REPAIRING = 1.5  # a draft with more trouble is repaired only once it stops improving
REMARK_TROUBLE = 0.5  # what a remark on a room counts for in choosing where to inpaint


@dataclass(frozen=True)
class Budget:
    """In samples for each plan asked for, so that a slow machine gives the same plans as a quick one."""

    patience: int  # after this many, a valid plan will do even if it is uncomfortable
    limit: float
    hopeless: float = inf  # with no plan yet, give up once the least trouble times the samples spent passes this


@dataclass
class Draft:
    """A sample, perhaps with patches redrawn."""

    drawings: list[Layout]  # the last is the sample as it stands
    conditioning: Conditioning
    patches: int = 0
    stale: int = 0  # rounds without progress
    remarked: Sequence[int] = ()  # rooms that were uncomfortable once repaired

    @cached_property
    def troubles(self) -> np.ndarray:
        """For each room, about how many things are wrong with it."""
        return trouble(self.drawings[-1], self.conditioning)

    @property
    def trouble(self) -> float:
        """The same for the whole sample."""
        return float(self.troubles.sum())

    @property
    def targets(self) -> np.ndarray:
        """How much each room calls for a patch."""
        return self.troubles + REMARK_TROUBLE * np.isin(range(len(self.troubles)), self.remarked)


class StoreySearch:
    """Looks for `count` plans that are comfortable, and no more alike than `alike` to each other or to `taken`."""

    def __init__(
        self,
        sampler: Sampler,
        storey: StoreyPrompt,
        count: int,
        budget: Budget,
        alike: float,
        taken: Sequence[Candidate] = (),
    ) -> None:
        self.sampler = sampler
        self.storey = storey
        self.count = count
        self.budget = budget
        self.alike = alike
        self.taken = taken
        self.candidates: list[Candidate] = []
        self.drafts: list[Draft] = []  # that failed, or made an uncomfortable plan
        self.failures: list[RepairFailure] = []
        self.spent = 0.0  # in samples
        self.rounds = 0
        self.least_trouble = inf  # of any draft that was inpainted

    def best(
        self, first: Sequence[list[Layout]] = (), meanwhile: Callable[[Candidate], None] = lambda best: None
    ) -> list[Candidate]:
        """The best plans, in order. There may be too few.

        `first` are samples that were drawn beforehand. `meanwhile` is given the best so far before each further round.
        """
        done_before = self.sampler.done
        choice = Choice([], 0, 0)
        for drawings in first:
            if choice.good < self.count:
                self.spent += 1
                self._repair(Draft(drawings, self.storey.conditioning))
                choice = choose(self.candidates, self.count, self.alike, self.taken)
        self.sampler.done += choice.good * self.sampler.share_of_a_storey
        while not self._is_over(choice):
            if choice.good:
                meanwhile(choice.best[0])
            if self._new_samples_pay(choice.good):
                self._draw(self._batch_size(choice.good))
            elif not choice.best and self._is_hopeless():
                break
            else:
                self._inpaint(self.count - choice.good)
            self.rounds += 1
            choice = choose(self.candidates, self.count, self.alike, self.taken)
            plans_done = max(choice.good, self.spent / self.budget.limit)
            self.sampler.done = done_before + plans_done * self.sampler.share_of_a_storey
        return choice.best

    def _is_over(self, choice: Choice) -> bool:
        allowed = self.budget.limit
        if choice.different == self.count:
            allowed = self.budget.patience
        elif len(choice.best) == self.count:
            allowed = min(REPEAT_PATIENCE * self.budget.patience, allowed)
        return choice.good == self.count or self.spent >= self.count * allowed

    def _is_hopeless(self) -> bool:
        return isfinite(self.least_trouble) and self.least_trouble * self.spent > self.budget.hopeless

    def _new_samples_pay(self, good: int) -> bool:
        """Whether new samples are the cheaper way to the next good plan."""
        conditioning = self.storey.conditioning
        if not self.spent:
            return True
        if len(conditioning.types) >= SMALL:
            return False
        # Within a footprint a patch has little room to move, so new samples keep every other round.
        their_turn = conditioning.controls.placed and self.rounds % 2 == 0
        return their_turn or good + 1 >= FAIR_ODDS * self.spent

    def _batch_size(self, good: int) -> int:
        """As many samples as should give the plans that are lacking."""
        is_house = SURE < len(self.storey.conditioning.types) < SMALL
        prior_failures = PRIOR_FAILURES if is_house else 0
        odds = (good + PRIOR_SAMPLES) / (self.spent + PRIOR_SAMPLES + prior_failures)
        most = min(LARGEST_BATCH * (self.count + 1), self.count * self.budget.patience)
        return min(ceil((self.count - good) / odds), most)

    def _draw(self, samples: int) -> None:
        self.spent += samples
        for drawings in self.sampler.draw(self.storey, samples):
            self._repair(Draft(drawings, self.storey.conditioning))

    def _inpaint(self, lacking: int) -> None:
        """Redraw part of each of the most promising drafts, and draw a new sample for each that has gone stale."""
        ranked = sorted((draft for draft in self.drafts if draft.stale < STALE), key=lambda draft: draft.trouble)
        chosen = ranked[:lacking]
        self.drafts = ranked[lacking : 2 * lacking]
        for draft, patched in zip(chosen, self._patched(chosen), strict=True):
            progress = patched.trouble < (1 - PROGRESS_SHARE) * draft.trouble - PROGRESS_STEP
            patched.stale = draft.stale = 0 if progress else draft.stale + 1
            self.least_trouble = min(self.least_trouble, draft.trouble, patched.trouble)
            if patched.trouble > draft.trouble + SETBACK:
                self.drafts.append(draft)
            elif progress and patched.trouble >= WORTH_REPAIRING:
                self.drafts.append(patched)
            else:
                self._repair(patched)
        if fresh := lacking - sum(draft.stale < STALE for draft in chosen):
            self._draw(fresh)

    def _patched(self, drafts: list[Draft]) -> list[Draft]:
        """Each draft with the best of a few patches."""
        prompt = self.storey.prompts[0]
        repeated = [draft for draft in drafts for _ in range(PATCHES)]
        patches = [patch_around(draft.drawings[-1], draft.targets, prompt, self.sampler.rng) for draft in repeated]
        redrawn, cost = self.sampler.redraw(patches, len(prompt.types))
        self.spent += cost
        tries = []
        for draft, patch, drawn in zip(repeated, patches, redrawn, strict=True):
            history = draft.drawings if self.sampler.request.trace else []
            layout = patch.into(draft.drawings[-1], drawn)
            tries.append(Draft([*history, layout], draft.conditioning, draft.patches + 1))
        firsts = range(0, len(tries), PATCHES)
        return [min(tries[first : first + PATCHES], key=lambda draft: draft.trouble) for first in firsts]

    def _repair(self, draft: Draft) -> None:
        """Keep a draft's plan if it has one, and the draft itself if inpainting could better it."""
        self.sampler.report()
        result = repair(draft.drawings[-1], draft.conditioning)
        if isinstance(result, RepairFailure):
            self.failures.append(result)
            self.drafts.append(draft)
            return
        candidate = Candidate(draft.drawings, result, draft.conditioning, draft.patches)
        self.candidates.append(candidate)
        if candidate.remarks:
            draft.remarked = [remark.room for remark in candidate.remarks if remark.room is not None]
            self.drafts.append(draft)
