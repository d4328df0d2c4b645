"""What the designer asks of a street."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..catalog.kinds import KINDS, Kinds

LEFT, RIGHT = 1, -1  # of a road, as its curve runs


@dataclass(frozen=True)
class Brief:
    kinds: Mapping[str, float]  # each one's weight
    styles: Mapping[str, float] = field(default_factory=dict)  # without any, those that suit each kind
    catalog: Kinds = field(default_factory=lambda: KINDS)
    seed: int = 0
    terraced: bool = False
    road_width: float = 6.0
    setback: float = 3.0  # from the road's edge, or the plot's, to a building's front
    gap: float = 3.0  # between two buildings, or two terraces
    sides: tuple[int, ...] = (LEFT, RIGHT)
