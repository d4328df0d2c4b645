"""`housediffusion doctor`: try each thing that generating needs, and name the cure for what fails."""

import importlib.util
import platform
import socket
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil

from model_server.cli.blender.locate import find_blender
from model_server.errors import Failure
from model_server.limits import HOST
from model_server.resources import WEIGHTS

NEEDED_MEMORY = 2**30
TRIAL = {"rooms": [{"id": "a", "type": "living_room"}, {"id": "b", "type": "kitchen"}], "doors": [["a", "b"]]}
NO_GPU = "Update the GPU's driver and install the build of PyTorch for it, or stay with the CPU."
REINSTALL = "Install HouseDiffusion again, in a new environment."


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    cure: str = ""

    def __str__(self) -> str:
        return f"{'ok   ' if self.ok else 'WRONG'} {self.name}: {self.detail} {self.cure}".strip()


def examine(weights: Path, device: str) -> Iterator[Finding]:
    """What is right and wrong with this installation."""
    system = f"Python {platform.python_version()}, {platform.platform()}"
    yield Finding("HouseDiffusion", True, f"{version('housediffusion')}, {system}")
    yield _tried("Memory", _memory, "Close other programs.")
    yield _tried("Loopback", _loopback, f"Let this Python listen on {HOST} in the firewall or security software.")
    chain: list[tuple[str, Callable[[], str], str]] = [
        ("torch", _torch, f"{REINSTALL} On Windows, a missing DLL means the Microsoft Visual C++ Redistributable."),
        ("Weights", lambda: _weights(weights), f"Choose another weights file. If it is the shipped one: {REINSTALL}"),
        ("Trial plan", lambda: draw_trial_plan(weights), "Use the shipped weights."),
        ("Device", lambda: _device(weights, device), NO_GPU),
    ]
    for name, check, cure in chain:  # each relies on the one before it
        finding = _tried(name, check, cure)
        yield finding
        if not finding.ok:
            break
    yield Finding("Blender", True, _blender())


def _tried(name: str, check: Callable[[], str], cure: str) -> Finding:
    try:
        return Finding(name, True, check())
    except Exception as error:  # whatever is wrong is the finding
        return Finding(name, False, str(error) or type(error).__name__, cure)


def _memory() -> str:
    if (free := psutil.virtual_memory().available) < NEEDED_MEMORY:
        raise Failure(f"Only {free >> 20} MiB are free, and the server needs up to {NEEDED_MEMORY >> 20}.")
    return f"{free / 2**30:.1f} GiB free"


def _loopback() -> str:
    with socket.create_server((HOST, 0)) as listener, socket.create_connection(listener.getsockname(), timeout=2):
        return f"{HOST} answers"


def _torch() -> str:
    import torch

    return torch.__version__


def _device(weights: Path, name: str) -> str:
    from model_server.pipeline.model import Model

    model = Model(weights, name)
    if model.notice:
        raise Failure(model.notice)
    return model.device.type


def _weights(path: Path) -> str:
    from model_server.diffusion.weights import fingerprint, load_weights

    _, training = load_weights(path)
    return f"{training.get('step')} training steps, hash {fingerprint(path)}"


def draw_trial_plan(weights: Path = WEIGHTS) -> str:
    """Raises unless the model draws a plan on the CPU. The add-on's set-up ends with this too."""
    from model_server.pipeline.generate import Generator
    from model_server.pipeline.requests import Request

    plans = Generator(weights, "cpu").generate(Request.model_validate({"diagram": TRIAL, "count": 1})).plans
    if not (plans and plans[0].source and plans[0].source.method == "model"):
        raise Failure("The model drew no valid plan of two rooms.")
    return "drawn by the model"


def _blender() -> str:
    """Only `build` and `install` need to find it, so its absence is no fault."""
    if importlib.util.find_spec("bpy"):
        return f"the bpy module, {version('bpy')}"
    try:
        return str(find_blender())
    except Failure as failure:
        return f"Only `build` and `install` need it. {failure}"
