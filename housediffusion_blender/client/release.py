"""Which release this add-on is, and the server that came with it."""

import tomllib
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_MANIFEST = _PACKAGE / "blender_manifest.toml"
# Only the extension's zip has a manifest and a wheel. Otherwise the add-on is part of the server's own package.
VERSION: str = (
    tomllib.loads(_MANIFEST.read_text("utf-8"))["version"] if _MANIFEST.exists() else version("housediffusion")
)
WHEEL = next(_PACKAGE.glob("server/*.whl"), None)


def mismatch(server_version: str) -> str:
    """What to tell the user, or "" if the server is of this release."""
    if server_version == VERSION:
        return ""
    return (
        f"The add-on is version {VERSION}, but its server is version {server_version}. "
        'Set up the server in the add-on\'s preferences, or run "housediffusion install" again.'
    )
