"""What an engine's module says: its units and axes, and how it is told that a mesh collides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ...house.geometry.shape import Shape
from ..solids import Solid


@dataclass(frozen=True)
class Collision:
    """What is written for one mesh of fixed structure."""

    suffix: str = ""  # for the mesh's name
    colliders: dict[str, Shape] = field(default_factory=dict)  # meshes that only collide, by name
    properties: dict[str, str] = field(default_factory=dict)  # for the mesh and its colliders
    hide_colliders: bool = False  # for an engine that would draw them


def no_collision(_solid: Solid) -> Collision:
    return Collision()


@dataclass(frozen=True)
class Engine:
    label: str
    description: str
    collision: Callable[[Solid], Collision] = no_collision
    units_per_metre: float = 1.0  # in FBX and OBJ; glTF is always in metres with Y up
    up_axis: Literal["Y", "Z"] = "Y"
    one_body_a_file: bool = False  # only the first mesh of a file in its units is sure to get its collision
    ground_suffix: str = ""  # makes a mesh collide by its faces
    distance_suffixes: tuple[str, str] = ("", "_distant")  # of a merged house, and of its version for distance
