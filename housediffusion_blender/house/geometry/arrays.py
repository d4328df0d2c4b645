"""Segments as arrays, for the work that compares each with every other."""

import numpy as np

from ...plan.geometry.loops import Segment


def starts_and_ends(segments: list[Segment]) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays of complex numbers."""
    starts, ends = np.array(segments, complex).reshape(-1, 2).T
    return starts, ends
