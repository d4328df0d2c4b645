"""Ending all work, and the server."""

from . import background, tasks
from .checks import CHECKS
from .connection import SERVER
from .upkeep import UPKEEP


def stop_server() -> None:
    tasks.interrupt("a restart of the server")
    SERVER.stop()
    CHECKS.reset()


def stop_everything() -> None:
    UPKEEP.cancel()
    stop_server()
    tasks.forget_notices()
    background.stop_all()
