"""Percentiles that are given only where enough cases stand behind them."""

from collections.abc import Sequence
from math import ceil

import numpy as np

CASES_BEYOND = 3
MEDIAN = 50


def cases_needed(rank: int) -> int:
    """So many that some lie beyond the percentile: 6 for the median, and 60 for the 95th."""
    return ceil(100 * CASES_BEYOND / min(rank, 100 - rank))


def percentile(values: Sequence[float], rank: int) -> float | None:
    """None where there are too few values."""
    return float(np.percentile(values, rank)) if len(values) >= cases_needed(rank) else None
