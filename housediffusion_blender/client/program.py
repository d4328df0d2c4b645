"""Finding the `housediffusion` program. Only the user's own set-up names it, never a .blend."""

import shutil
import sys
from pathlib import Path

from .steps import Failure

PROGRAM = "housediffusion"
# `housediffusion install` writes its own path here.
INSTALLED_BY = Path(__file__).with_name("installed_by.txt")


def find_program(preferred: str) -> str:
    if preferred:
        if found := shutil.which(str(Path(preferred).expanduser())):
            return found
        raise Failure(f"{preferred} is not a program. Choose {PROGRAM} in the add-on's preferences.")
    installer = INSTALLED_BY.read_text(encoding="utf-8") if INSTALLED_BY.is_file() else ""
    beside_python = Path(sys.executable).parent  # where Blender is the `bpy` module in the server's environment
    if found := shutil.which(installer) or shutil.which(PROGRAM) or shutil.which(PROGRAM, path=beside_python):
        return found
    raise Failure(
        f'The {PROGRAM} program was not found. Run "{PROGRAM} install" in a terminal, '
        "or choose the program in the add-on's preferences."
    )
