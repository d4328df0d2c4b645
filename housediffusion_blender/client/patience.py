"""How long to wait for another process."""

import time

LONGEST_GAP = 1.0  # seconds


class Patience:
    """Only time spent watching counts, so a computer that slept or a Blender that was busy uses little of it."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._last_look = time.monotonic()

    def is_over(self) -> bool:
        now = time.monotonic()
        self._left -= min(now - self._last_look, LONGEST_GAP)
        self._last_look = now
        return self._left < 0
