"""Thin operators over the editor."""

from . import (
    choosing,
    controls,
    editing,
    files,
    furniture,
    generating,
    house,
    outlining,
    playing,
    room_types,
    sketching,
    starting,
    street_export,
    streets,
    styles,
    upkeep,
)

_MODULES = (
    choosing,
    controls,
    editing,
    files,
    furniture,
    generating,
    house,
    outlining,
    playing,
    room_types,
    sketching,
    starting,
    street_export,
    streets,
    styles,
    upkeep,
)
CLASSES = tuple(cls for module in _MODULES for cls in module.CLASSES)
