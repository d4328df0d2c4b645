"""For the set-up's tests, in a window or not."""

import hashlib
import zipfile


def stand_in_for_uv(folder, script):
    wheel = folder / "uv-0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as contents:
        contents.writestr("uv-0.data/scripts/uv", f"#!/bin/sh\n{script}\n")
        contents.writestr("uv-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: uv\nVersion: 0\n")
        contents.writestr("uv-0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    return {"requirement": str(wheel), "platform": "any", "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
