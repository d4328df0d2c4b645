"""Ending all work, and the server."""

from . import background, tasks
from .checks import CHECKS
from .connection import SERVER


def stop_everything() -> None:
    tasks.cancel_all()
    background.stop_all()
    SERVER.stop()
    CHECKS.reset()
