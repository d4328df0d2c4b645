import atexit
import os
import sys

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionfinish(exitstatus):
    """After undo steps and exports, bpy can hang or crash as Python shuts down, so the process ends before that."""

    def leave():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(exitstatus))

    if "bpy" in sys.modules:
        atexit.register(leave)
