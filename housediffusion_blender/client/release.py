"""Which release this add-on is, and the server that came with it."""

import tomllib
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_TOPS = (_PACKAGE, _PACKAGE.parent, _PACKAGE.parent / "model_server/shipped")  # in a zip, a checkout and a wheel
_MANIFEST = next(path for top in _TOPS if (path := top / "blender_manifest.toml").exists())
VERSION: str = tomllib.loads(_MANIFEST.read_text(encoding="utf-8"))["version"]
WHEEL = next(_PACKAGE.glob("server/*.whl"), None)  # only the zip carries one


def mismatch(server_version: str) -> str:
    """What to tell the user, or "" if the server is of this release."""
    if server_version == VERSION:
        return ""
    return (
        f"The add-on is version {VERSION}, but its server is version {server_version}. "
        'Set up the server in the add-on\'s preferences, or run "housediffusion install" again.'
    )
