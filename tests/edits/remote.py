"""Lends `hands` and `eyes` to a test in another process. Run by Blender: a call on each line in, an answer out."""

import json
import os
import sys
import traceback
from pathlib import Path

ANSWER = "ANSWER "


def call(name, *arguments, **options):
    from tests.edits import eyes, hands  # in Blender, only once the path is set

    return (vars(eyes) | vars(hands))[name](*arguments, **options)


def _serve():
    sys.path.insert(0, str(Path(__file__).parents[2]))
    import housediffusion_blender

    housediffusion_blender.register()
    for line in sys.stdin:
        name, arguments, options = json.loads(line)
        try:
            answer = {"value": call(name, *arguments, **options)}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(f"\n{ANSWER}{json.dumps(answer)}", flush=True)
    housediffusion_blender.unregister()
    os._exit(0)


if __name__ == "__main__":
    _serve()
