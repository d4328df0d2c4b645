"""Where the files that ship with the package lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds a copy of the checkout's top-level files in `shipped`.
_TOP = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

ADDON = _PACKAGE.parent / "housediffusion_blender"
LICENCE = _TOP / "LICENSE"
MANIFEST = _TOP / "blender_manifest.toml"
WEIGHTS = _TOP / "weights" / "housediffusion.safetensors"
