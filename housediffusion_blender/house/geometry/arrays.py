"""Segments as arrays, for the work that compares each with every other."""

import numpy as np

from ...plan.geometry.loops import Segment


def ends(segments: list[Segment]) -> tuple[np.ndarray, np.ndarray]:
    """The starts and the ends, as complex numbers."""
    starts, stops = np.array(segments, complex).reshape(-1, 2).T
    return starts, stops
