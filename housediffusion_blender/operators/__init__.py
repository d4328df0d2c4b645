"""Thin operators over the editor."""

from . import editing, files, generating, sketching, starting

CLASSES = (*editing.CLASSES, *files.CLASSES, *generating.CLASSES, *sketching.CLASSES, *starting.CLASSES)
