"""One synthetic plan from one seed."""

from random import Random

from model_server.corpus.examples import Example
from model_server.corpus.growing import grown
from model_server.corpus.outlining.completing import outlined
from model_server.corpus.symmetry import symmetrical

OUTLINE_FIRST = 0.58  # the share of the corpus
MIRRORED = 0.16  # the odds that an outline-first plan is tried as the half of a symmetrical one


def synthesise(seed: int) -> Example:
    """A valid plan, made either outline first or programme first."""
    rng = Random(seed)
    if rng.random() >= OUTLINE_FIRST:
        return grown(rng)
    plan = outlined(rng)
    return (symmetrical(plan, rng) if rng.random() < MIRRORED else None) or plan
