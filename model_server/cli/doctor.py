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

NEEDED_MEMORY = 2**30
TRIAL = {"rooms": [{"id": "a", "type": "living_room"}, {"id": "b", "type": "kitchen"}], "doors": [["a", "b"]]}
REINSTALL = "Install HouseDiffusion again, in a new environment."


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    cure: str = ""


def examine(weights: Path, device: str) -> Iterator[Finding]:
    yield Finding(
        "HouseDiffusion",
        True,
        f"{version('housediffusion')}, Python {platform.python_version()}, {platform.platform()}",
    )
    yield _tried("Memory", _memory, "Close other programs.")
    yield _tried("Loopback", _loopback, f"Let this Python listen on {HOST} in the firewall or security software.")
    chain: list[tuple[str, Callable[[], str], str]] = [
        ("torch", _torch, f"{REINSTALL} On Windows, a missing DLL means the Microsoft Visual C++ Redistributable."),
        ("Device", lambda: _device(device), "Use --device cpu, or install the build of torch for this GPU."),
        ("Weights", lambda: _weights(weights), f"Choose another weights file. If it is the shipped one: {REINSTALL}"),
        ("Trial plan", lambda: _trial(weights, device), "Use the shipped weights, with --device cpu."),
    ]
    for link in chain:  # each relies on the one before it
        yield (finding := _tried(*link))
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

    return f"{torch.__version__}, {torch.get_num_threads()} threads"


def _device(name: str) -> str:
    from model_server.diffusion.devices import choose_device

    return choose_device(name).type


def _weights(path: Path) -> str:
    from model_server.diffusion.weights import fingerprint, load_weights

    return f"{load_weights(path)[1].get('step')} training steps, hash {fingerprint(path)}"


def _trial(weights: Path, device: str) -> str:
    from model_server.pipeline.generate import Generator
    from model_server.pipeline.requests import Request

    plans = Generator(weights, device).generate(Request.model_validate({"diagram": TRIAL, "count": 1})).plans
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
