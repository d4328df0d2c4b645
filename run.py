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
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYTHON_VERSION = (3, 11)
EXTRAS = "blender,dev,evaluate,train"
BPY_LIBRARIES = ["libgl1", "libsm6", "libxfixes3", "libxi6", "libxkbcommon0", "libxrender1"]
# Each step is Python's arguments, since the programs in `.venv` stop working when the checkout is moved.
TASKS = {
    "example": [
        ["-m", "model_server", "generate", "examples/flat.json", "--out", "out"],
        ["-m", "model_server", "build", "out/flat-1.json", "--out", "out/flat.glb"],
    ],
    "test": [["-m", "pytest"]],
    "lint": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()", "--no-logo"],
        ["-m", "mypy"],
    ],
}


def run(*command: str | Path) -> None:
    """Run a command in the checkout, and end with its status if it fails."""
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def python_can(code: str) -> bool:
    """Whether `.venv` has a Python, and it runs this code without an error."""
    return bool(shutil.which(PYTHON)) and subprocess.run([PYTHON, "-c", code], capture_output=True).returncode == 0


def set_up() -> None:
    """Install the project into `.venv`, unless that was done for these dependencies and this folder."""
    dependencies = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    wanted = hashlib.sha256(os.fsencode(ROOT) + dependencies).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if shutil.which(PYTHON) and stamp.exists() and stamp.read_text() == wanted:
        return
    prepare_environment()
    run(PYTHON, "-m", "pip", "install", "--constraint", "requirements.lock", "--editable", f".[{EXTRAS}]")
    install_bpy_libraries()
    stamp.write_text(wanted)


def prepare_environment() -> None:
    """Make `.venv`, or take the one that is there, whichever tool made it. Nothing in it is deleted."""
    if not ENVIRONMENT.exists() or not any(ENVIRONMENT.iterdir()):
        if sys.version_info[:2] != PYTHON_VERSION:
            sys.exit("Run this with Python 3.11, which Blender 4.5's bpy wheel needs.")
        run(sys.executable, "-m", "venv", ENVIRONMENT)
    if not python_can(f"import sys; sys.exit(sys.version_info[:2] != {PYTHON_VERSION})"):
        sys.exit(f"{ENVIRONMENT} has no working Python 3.11. Delete that folder, and run this again.")
    if not python_can("import pip"):
        run(PYTHON, "-m", "ensurepip")


def install_bpy_libraries() -> None:
    """A Linux server lacks the desktop libraries that bpy links to."""
    if python_can("import bpy") or not shutil.which("apt-get"):
        return
    print("Installing the system libraries that bpy needs:", *BPY_LIBRARIES, flush=True)
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    run(*apt, "update")
    run(*apt, "install", "--yes", "--no-install-recommends", *BPY_LIBRARIES)


if __name__ == "__main__":
    task, *further = sys.argv[1:] or [""]
    if task not in TASKS or (further and task != "test"):
        sys.exit(__doc__)
    set_up()
    for step in TASKS[task]:
        run(PYTHON, *step, *further)
