"""Playing the model's denoising, from noise to its sample."""

import time
from dataclasses import dataclass

from bpy.types import Object

from ..client.steps import Json, Steps
from .tasks import Task

SECONDS = 3.0
HOLD = 0.5  # seconds on the last frame


@dataclass
class Playback:
    plan: Json
    frames: list[Json]
    position: float = 0.0  # 0 is noise, 1 the sample


_playing: dict[int, Playback] = {}


def playback_of(root: Object) -> Playback | None:
    """What is playing for a house, if anything."""
    return _playing.get(root.session_uid)


def play(task: Task, plan: Json, frames: list[Json]) -> Steps[str]:
    """The work of a task that lasts as long as the playback."""
    house = task.root.session_uid
    playback = _playing[house] = Playback(plan, frames)
    began = time.monotonic()
    try:
        while (elapsed := time.monotonic() - began) < SECONDS + HOLD:
            playback.position = min(1, elapsed / SECONDS)
            task.show_progress(playback.position, "Denoising")
            yield
    finally:
        del _playing[house]
    return ""
