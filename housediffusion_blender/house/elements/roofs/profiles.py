"""A roof in section: how high it is at each depth from its eaves."""

import math
from dataclasses import dataclass

from ....catalog.settings import GAMBREL, MANSARD

_STEEP = {MANSARD: (72.0, 2.0), GAMBREL: (62.0, 2.3)}  # the pitch of the lower slope, and how high it rises
_UPPER_SHARE = {MANSARD: 0.45, GAMBREL: 0.7}  # of the house's pitch
_KNEE_SHARE = 0.42  # of the way to the ridge, at most


@dataclass(frozen=True)
class Profile:
    gradient: float
    knee: float = 0.0  # the depth up to which it is steeper
    steep: float = 0.0  # its gradient there

    @classmethod
    def of(cls, form: str, pitch: float, ridge_depth: float) -> "Profile":
        if form not in _STEEP:
            return cls(math.tan(math.radians(pitch)))
        lower_pitch, rise = _STEEP[form]
        steep = math.tan(math.radians(lower_pitch))
        knee = min(rise / steep, _KNEE_SHARE * ridge_depth)
        return cls(math.tan(math.radians(_UPPER_SHARE[form] * pitch)), knee, steep)

    def height(self, depth: float) -> float:
        return (
            self.gradient * depth + (self.steep - self.gradient) * min(depth, self.knee)
            if self.knee
            else self.gradient * depth
        )

    def depth(self, height: float) -> float:
        knee_height = self.steep * self.knee
        return height / self.steep if height < knee_height else self.knee + (height - knee_height) / self.gradient

    def shares(self, first: float, last: float) -> list[float]:
        """From 0 to 1 along a line between two depths, with the knee if the line crosses it."""
        crosses = self.knee and min(first, last) + 0.01 < self.knee < max(first, last) - 0.01
        return [0.0, (self.knee - first) / (last - first), 1.0] if crosses else [0.0, 1.0]
