"""Ending all work, and the server."""

from . import background, tasks
from .checks import CHECKS
from .connection import SERVER
from .upkeep import UPKEEP


def stop_server() -> None:
    """And the work that waits on it. It starts again when it is next needed."""
    tasks.interrupt("a restart of the server")
    SERVER.stop()
    CHECKS.reset()


def stop_everything() -> None:
    """For when the add-on is disabled."""
    UPKEEP.cancel()
    stop_server()
    tasks.forget_notices()
    background.stop_all()
