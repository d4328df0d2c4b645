"""One synthetic plan from one seed."""

from random import Random

from model_server.corpus.examples import Example
from model_server.corpus.growing import grown
from model_server.corpus.outlining.completing import outlined

OUTLINE_FIRST = 0.5  # the share of the corpus


def synthesise(seed: int) -> Example:
    """A valid plan, made either outline first or programme first."""
    rng = Random(seed)
    return outlined(rng) if rng.random() < OUTLINE_FIRST else grown(rng)
