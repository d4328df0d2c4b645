"""Set up `.venv` from the lock file, then run the example or the checks.

python run.py example   plans and a .glb of examples/flat.json, in out/
python run.py test      the tests; further words go to pytest
python run.py lint      ruff, import-linter and mypy
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
EXTRAS = "blender,dev,evaluate,train"
BPY_LIBRARIES = ["libgl1", "libsm6", "libxfixes3", "libxi6", "libxkbcommon0", "libxrender1"]
TASKS = {
    "example": [
        ["housediffusion", "generate", "examples/flat.json", "--out", "out"],
        ["housediffusion", "build", "out/flat-1.json", "--out", "out/flat.glb"],
    ],
    "test": [["python", "-m", "pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports", "--no-logo"], ["mypy"]],
}


def run(*command: str | Path) -> None:
    """Run a command in the checkout, and end with its status if it fails."""
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def set_up() -> None:
    """Install the project into `.venv`, unless it is there and its dependencies have not changed."""
    dependencies = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    wanted = hashlib.sha256(dependencies).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if sys.version_info[:2] != (3, 11):
        sys.exit("Run this with Python 3.11, which Blender 4.5's bpy wheel needs.")
    venv.create(ENVIRONMENT, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--constraint", "requirements.lock", "--editable", f".[{EXTRAS}]")
    install_bpy_libraries()
    stamp.write_text(wanted)


def install_bpy_libraries() -> None:
    """A Linux server lacks the desktop libraries that bpy links to."""
    bpy_loads = subprocess.run([PYTHON, "-c", "import bpy"], capture_output=True).returncode == 0
    if bpy_loads or not shutil.which("apt-get"):
        return
    print("Installing the system libraries that bpy needs:", *BPY_LIBRARIES, flush=True)
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    run(*apt, "update")
    run(*apt, "install", "--yes", "--no-install-recommends", *BPY_LIBRARIES)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    set_up()
    for program, *words in TASKS[sys.argv[1]]:
        run(PROGRAMS / program, *words, *sys.argv[2:])
