"""The shapes that the denoiser can take."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Config:
    width: int = 160
    stages: tuple[int, ...] = (2, 2, 2, 2)  # blocks in each
    heads: tuple[int, int, int] = (1, 2, 2)  # within a loop, along connections, across the plan
    expansion: int = 3
    pair_width: int = 16
    wall_features: bool = True
    discrete: Literal["lattice", "bits", "none"] = "lattice"
    discrete_blocks: int = 1
    envelopes: bool = True  # it learns to draw the outer walls with the rooms
    scales: bool = True  # its inputs and outputs are scaled to the size of the plan
    spare_corners: bool = False  # a room may be given more corners than it needs, and folds the rest into one
    distilled: bool = False  # each step draws a whole plan rather than a mean of many, so a few steps are enough
    # The paper's choices:
    per_corner: bool = False  # a token for each corner, seen as points along its wall; rooms attend only to doors
    summed: bool = False  # each kind of attention has the full width, and the norm follows their sum
    predicts: Literal["velocity", "noise"] = "velocity"
    schedule: Literal["log-normal", "cosine"] = "log-normal"

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "Config":
        """From its fields as JSON holds them."""
        return cls(**{**fields, "stages": tuple(fields["stages"]), "heads": tuple(fields["heads"])})
