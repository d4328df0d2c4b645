"""The server's own Python environment: what it needs on this machine, and setting it up."""

import json
import os
import platform
import shutil
import sys
from functools import cache
from pathlib import Path

from . import release
from .child import Child
from .program import PROGRAM
from .server import Progress
from .steps import Failure, Json, Steps

DOWNLOADS: Json = json.loads(Path(__file__).with_name("downloads.json").read_text(encoding="utf-8"))
MEGABYTES = {"uv": 20, "python": 30, "server": 100}  # torch's depend on the machine
OWN_PACKAGE_SOURCES = ("PIP_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX")
_PROGRAMS = Path("env", "Scripts" if sys.platform == "win32" else "bin")
_STAGES = {
    "uv": "Fetching uv",
    "python": "Preparing Python",
    "torch": "Installing PyTorch",
    "server": "Installing the server",
    "trial": "Trying the server",
}


def own_program(folder: Path) -> Path | None:
    """Only a finished set-up of this release counts."""
    return folder / _PROGRAMS / PROGRAM if _marker(folder).is_file() else None


def machine() -> str:
    if sys.platform == "win32":  # Windows on Arm runs x86_64 programs
        return "win32 x86_64"
    # Under Rosetta, only the kernel's version tells that a Mac is Apple silicon.
    arm = platform.machine() in {"arm64", "aarch64"} or "ARM64" in platform.version()
    return f"{sys.platform} {'arm64' if arm else platform.machine()}"


@cache
def has_nvidia_gpu() -> bool:
    return bool(shutil.which("nvidia-smi")) and "torch_for_nvidia" in DOWNLOADS["machines"].get(machine(), {})


def recipe(nvidia: bool) -> Json:
    """What to fetch, and from where. Raises Failure where the server cannot be set up."""
    if release.WHEEL is None:
        raise Failure("This copy of the add-on did not come from a zip, so it carries no server.")
    if (needs := DOWNLOADS["machines"].get(machine())) is None:
        raise Failure(f"PyTorch has no build for this computer ({machine()}), so the server cannot run on it.")
    torch = needs["torch_for_nvidia" if nvidia else "torch"]
    backend = None if any(map(os.environ.get, OWN_PACKAGE_SOURCES)) else torch["backend"]
    return {
        "uv": {"requirement": DOWNLOADS["uv"], **needs["uv"]},
        "python": needs["python"],
        "torch": DOWNLOADS["torch"],
        "backend": backend,
        "wheel": str(release.WHEEL),
        "megabytes": {**MEGABYTES, "torch": torch["megabytes"]},
    }


def download_size(recipe: Json) -> str:
    total = sum(recipe["megabytes"].values())
    return f"{total} MB" if total < 1000 else f"{total / 1000:.1f} GB"


def set_up(folder: Path, recipe: Json, show_progress: Progress) -> Steps[None]:
    """Closing these steps, or Blender, ends the work. Running them again reuses what was downloaded."""
    order = {**recipe, "folder": str(folder), "programs": str(folder / _PROGRAMS), "marker": str(_marker(folder))}
    child = Child(
        [sys.executable, "-I", "-X", "utf8", str(Path(__file__).with_name("bootstrap.py")), json.dumps(order)]
    )
    try:
        while child.alive:
            for line in child.new_lines()[-1:]:
                stage, fetched = line.split()
                show_progress(*_progress(recipe["megabytes"], stage, int(fetched) / 1e6))
            yield
        if not child.succeeded:
            raise Failure(f"The server was not set up: {child.last_words()}")
    finally:
        child.let_go()  # killed, it could not end the program that it is running


def _marker(folder: Path) -> Path:
    return folder / "env" / f"ready-{release.VERSION}"


def _progress(megabytes: dict[str, int], stage: str, fetched: float) -> tuple[float, str]:
    """Each stage weighs what it downloads, and a little more for the rest of its work."""
    weights = [megabytes.get(name, 0) + 30 for name in _STAGES]
    done = sum(weights[: list(_STAGES).index(stage)]) + min(fetched, megabytes.get(stage, 0))
    return done / sum(weights), _STAGES[stage] + (f": {fetched:.0f} MB" if fetched >= 1 else "")
