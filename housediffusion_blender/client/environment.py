"""The server's own Python environment: what it needs on this computer, setting it up, and removing it."""

import json
import os
import sys
from pathlib import Path

from . import computer, release
from .child import Child
from .program import PROGRAM
from .steps import Failure, Json, Progress, Steps

DOWNLOADS: Json = json.loads(Path(__file__).with_name("downloads.json").read_text(encoding="utf-8"))
MEGABYTES = {"uv": 20, "python": 30, "server": 100}  # torch's depend on the computer
STAGE_MEGABYTES = 30  # what the rest of a stage's work weighs in the progress bar, beside its downloads
OWN_PACKAGE_SOURCES = ("PIP_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX")
# Within `env`. A folder's path counts 12 more, since Windows keeps room in it for a file's name.
LONGEST_INSTALLED_PATH = len("Lib/site-packages/") + DOWNLOADS["longest_path_in_torch"]
_PROGRAMS = Path("env", "Scripts" if sys.platform == "win32" else "bin")
_STAGES = {
    "uv": "Fetching uv",
    "python": "Preparing Python",
    "torch": "Installing PyTorch",
    "server": "Installing the server",
    "trial": "Trying the server",
}


def short_folder() -> Path | None:
    """Where the server lies on Windows, whose 260 characters leave PyTorch no room in an extension's own folder."""
    return Path(os.environ["LOCALAPPDATA"], "HouseDiff") if sys.platform == "win32" else None


def own_program(folder: Path) -> Path | None:
    """Only a finished set-up of this release counts."""
    return folder / _PROGRAMS / PROGRAM if (folder / _marker()).is_file() else None


def lacks_cuda(folder: Path) -> bool:
    """Whether the server there was set up for the CPU alone, on a computer with an NVIDIA card."""
    marker = folder / _marker()
    return has_nvidia_gpu() and marker.is_file() and marker.read_text(encoding="utf-8") != "torch_for_nvidia"


def has_nvidia_gpu() -> bool:
    """Whether there is an NVIDIA driver, and PyTorch has a build for it on this kind of computer."""
    return bool(computer.nvidia_smi()) and "torch_for_nvidia" in DOWNLOADS["machines"].get(computer.kind(), {})


def recipe(nvidia: bool) -> Json:
    """What to fetch, and from where. Raises Failure where the server cannot be set up."""
    if release.WHEEL is None:
        raise Failure(
            "This copy of the add-on did not come from a zip, so it carries no server. "
            'Install the zip that "housediffusion install --zip" writes.'
        )
    if (needs := DOWNLOADS["machines"].get(computer.kind())) is None:
        raise Failure(
            f"PyTorch has no build for this computer ({computer.kind()}), so the server cannot run on it. "
            "Use Windows, Linux or a Mac with Apple silicon."
        )
    build = "torch_for_nvidia" if nvidia else "torch"
    has_own_source = any(os.environ.get(name) for name in OWN_PACKAGE_SOURCES)
    return {
        "uv": {"requirement": DOWNLOADS["uv"], **needs["uv"]},
        "python": needs["python"],
        "libraries": needs.get("libraries", []),
        "torch": DOWNLOADS["torch_before_macos_14" if computer.is_before_macos_14() else "torch"],
        "build": build,
        "backend": None if has_own_source else needs[build]["backend"],
        "wheel": str(release.WHEEL),
        "megabytes": {**MEGABYTES, "torch": needs[build]["megabytes"]},
        "longest_path": LONGEST_INSTALLED_PATH,
        "programs": str(_PROGRAMS),
        "marker": str(_marker()),
    }


def download_size(recipe: Json) -> str:
    """In words, such as "350 MB"."""
    total = sum(recipe["megabytes"].values())
    return f"{total} MB" if total < 1000 else f"{total / 1000:.1f} GB"


def set_up(folder: Path, recipe: Json, show_progress: Progress) -> Steps[None]:
    """Closing these steps, or Blender, ends the work. Running them again reuses what was downloaded."""
    child = _bootstrap(folder, recipe)
    try:
        while child.alive:
            if lines := child.new_lines():
                stage, fetched = lines[-1].split()
                show_progress(*_progress(recipe["megabytes"], stage, int(fetched) / 1e6))
            yield
        if not child.succeeded:
            raise Failure(f"The server was not set up: {child.last_words()}")
    finally:
        child.let_go()  # killed, it could not end the program that it is running


def remove(folder: Path) -> Steps[None]:
    """Remove all that a set-up of any release has put there. It goes on if these steps are closed."""
    child = _bootstrap(folder, None)
    try:
        while child.alive:
            yield
        if not child.succeeded:
            raise Failure(f"The server was not removed: {child.last_words()}")
    finally:
        child.let_go()


def start_removing(folder: Path) -> None:
    """As `remove`, with nobody waiting for it."""
    _bootstrap(folder, None).let_go()


def _bootstrap(folder: Path, recipe: Json | None) -> Child:
    script = Path(__file__).with_name("bootstrap.py")
    return Child([sys.executable, "-I", "-X", "utf8", str(script), str(folder), json.dumps(recipe)])


def _marker() -> Path:
    return Path("env", f"ready-{release.VERSION}")


def _progress(megabytes: dict[str, int], stage: str, fetched: float) -> tuple[float, str]:
    weights = [megabytes.get(name, 0) + STAGE_MEGABYTES for name in _STAGES]
    earlier_stages = sum(weights[: list(_STAGES).index(stage)])
    done = earlier_stages + min(fetched, megabytes.get(stage, 0))
    words = f"{_STAGES[stage]}: {fetched:.0f} MB" if fetched >= 1 else _STAGES[stage]
    return done / sum(weights), words
