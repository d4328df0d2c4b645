"""The add-on's figures, from a process of its own: python -m ... PLAN REPORT REPEATS [SERVER OPTIONS]"""

import json
import os
import sys
from pathlib import Path

import bpy  # noqa: F401  (it makes Blender's other modules importable)

from model_server.cli.benchmark import editor, house

if __name__ == "__main__":
    plan, report, repeats, *options = sys.argv[1:]
    figures = {
        "editor": editor.measure(int(repeats), options),
        "house": house.measure(json.loads(Path(plan).read_bytes()), int(repeats)),
    }
    Path(report).write_text(json.dumps(figures))
    os._exit(0)  # after undo steps and exports, bpy can hang as it shuts down
