"""Named configurations: a network, and how to train it."""

from dataclasses import dataclass, replace
from typing import Literal

from model_server.diffusion.config import Config
from model_server.errors import BadInput

WARM_UP = 100
DECAY_SHARE = 0.6  # the rate falls to zero over this last part of the run


@dataclass(frozen=True)
class Recipe:
    steps: int = 22_000
    seed: int = 0
    batch_tokens: int = 2048
    batch_plans: int | None = None  # instead of a number of tokens
    noisings: int = 1  # each plan stands in its batch so many times, since a GPU learns faster than plans are posed
    optimiser: Literal["muon", "adamw"] = "muon"
    rate: float = 2.5e-3
    weight_decay: float = 0.05
    tenth_every: int | None = None  # steps; instead of the warm-up and the linear decay
    bfloat16: bool = True
    flaw_weight: float = 0.0  # in distillation
    bays: float = 0.0  # the odds that a plan gets two more corners on an outer wall
    hold_out: int | None = None  # plans with this many rooms are left out

    def rate_at(self, step: int) -> float:
        """The learning rate."""
        if self.tenth_every:
            return self.rate * 0.1 ** (step // self.tenth_every)
        return self.rate * min((step + 1) / WARM_UP, 1, (1 - step / self.steps) / DECAY_SHARE)


_PAPER = Config(
    width=512,
    stages=(4,),
    heads=(4, 4, 4),
    expansion=2,
    discrete="bits",
    discrete_blocks=2,
    per_corner=True,
    summed=True,
    predicts="noise",
    schedule="cosine",
    envelopes=False,
    scales=False,
)
_PAPERS_RECIPE = Recipe(250_000, batch_plans=512, optimiser="adamw", rate=1e-3, tenth_every=100_000, bfloat16=False)

CONFIGURATIONS = {
    "standard": (Config(spare_corners=True), Recipe()),
    "small": (Config(width=80, stages=(2, 2, 1)), Recipe(700, batch_tokens=1024, rate=4e-3)),
    "tiny": (Config(width=24, stages=(1, 1), heads=(1, 1, 1), pair_width=4), Recipe(100, batch_tokens=200, rate=0.02)),
    "paper": (_PAPER, _PAPERS_RECIPE),
    "paper-angled": (_PAPER, replace(_PAPERS_RECIPE, bays=1.0)),
    "paper-small": (replace(_PAPER, width=64), replace(_PAPERS_RECIPE, steps=400, batch_plans=16, bfloat16=True)),
}
DISTILLING = Recipe(3000, rate=1.5e-4, batch_tokens=1024, noisings=4, weight_decay=0.0, flaw_weight=0.3)
FINE_TUNING = Recipe(1500, rate=1e-3, batch_tokens=1024)


def configuration(name: str, without: list[str]) -> tuple[Config, Recipe]:
    """A named configuration, less some of its parts. The heads of an attention that is left out go to another."""
    if name not in CONFIGURATIONS:
        raise BadInput(f"There is no configuration '{name}'. Use one of: {', '.join(CONFIGURATIONS)}.")
    config, recipe = CONFIGURATIONS[name]
    for part in without:
        loop, link, plan = config.heads
        spare = not config.summed
        ablations = {
            "loop-attention": replace(config, heads=(0, link, plan + loop * spare)),
            "link-attention": replace(config, heads=(loop, 0, plan + link * spare)),
            "plan-attention": replace(config, heads=(loop, link + plan * spare, 0)),
            "discrete": replace(config, discrete="none"),
            "wall-features": replace(config, wall_features=False),
        }
        if part not in ablations or not any(ablations[part].heads):
            raise BadInput(f"'{part}' cannot be left out. Use one of: {', '.join(ablations)}; keep one attention.")
        config = ablations[part]
    return config, recipe
