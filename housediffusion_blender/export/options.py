"""What an export may do to make a house lighter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportOptions:
    merge: bool | None = None  # its fixed meshes become one; None does so where the engine needs it
    distance_version: bool = False  # adds one mesh of all that is seen from outside
    interiors: bool = True  # or else it is a shell with shut doors


USUAL = ExportOptions()
NO_INTERIOR = "no_interior"  # a custom property of a root, which makes that one house a shell
