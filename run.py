"""Set up `.venv` from the lock file, then run the example or the checks.

python run.py example   plans and a .glb of examples/flat.json, in out/
python run.py test      the tests; further words go to pytest
python run.py lint      ruff and mypy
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
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BPY_LIBRARIES = ["libgl1", "libsm6", "libxfixes3", "libxi6", "libxkbcommon0", "libxrender1"]
TASKS = {
    "example": [
        ["model_server", "generate", "examples/flat.json", "--out", "out"],
        ["model_server", "build", "out/flat-1.json", "--out", "out/flat.glb"],
    ],
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
}


def run(*command: str | Path) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def set_up() -> None:
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock")))
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    if sys.version_info[:2] != (3, 11):
        sys.exit("Run this with Python 3.11, which Blender 4.5's bpy wheel needs.")
    venv.create(ENVIRONMENT, with_pip=True)
    run(
        PYTHON,
        "-m",
        "pip",
        "install",
        "--constraint",
        "requirements.lock",
        "--editable",
        ".[blender,dev,evaluate,train]",
    )
    if subprocess.run([PYTHON, "-c", "import bpy"], capture_output=True).returncode and shutil.which("apt-get"):
        print("Installing the system libraries that bpy needs:", *BPY_LIBRARIES, flush=True)
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *BPY_LIBRARIES)
    stamp.write_text(wanted.hexdigest())


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    set_up()
    for words in TASKS[sys.argv[1]]:
        run(PYTHON, "-m", *words, *sys.argv[2:])
