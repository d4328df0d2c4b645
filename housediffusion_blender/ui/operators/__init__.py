"""Thin operators over the editor."""

from . import controls, editing, files, generating, house, outlining, sketching, starting, upkeep

_MODULES = (controls, editing, files, generating, house, outlining, sketching, starting, upkeep)
CLASSES = tuple(cls for module in _MODULES for cls in module.CLASSES)
