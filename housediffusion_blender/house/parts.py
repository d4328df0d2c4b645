"""What the builder gives: a tree of named parts. Storeys hold rooms and openings, and all three hold meshes."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..plan.model import Room
from .geometry.buffers import Buffers, buffers
from .geometry.shape import Point3, Shape
from .naming import safe_name

Properties = dict[str, str | float | list[str] | list[float]]


@dataclass(frozen=True, eq=False)
class Model:
    """A shape that many parts show. In Blender and in exports, models of one name and one shape are one mesh."""

    name: str
    shape: Shape

    @cached_property
    def mesh(self) -> Buffers:
        return buffers(self.shape)


@dataclass(frozen=True)
class Light:
    """A lamp that shines in every direction."""

    colour: tuple[float, float, float]  # linear
    watts: float  # as Blender counts them
    radius: float


@dataclass
class Part:
    """An object of the house: a mesh if it has a shape, else a marker. The designer's edits are kept by its name."""

    name: str
    parent: str | None
    shape: Shape | None = None
    location: Point3 = (0.0, 0.0, 0.0)  # in the parent's frame
    turn: float = 0.0  # about the vertical, in radians
    origin: complex = 0j  # the point of the shape that lies at the part's location
    storey: int = 0
    overhead: bool = False  # hidden by the cutaway
    ramp: bool = False  # collides as its hulls do, and not by its faces
    snags: bool = False  # has posts or bars that would catch a player, which its hulls have not
    problem: str = ""  # what the designer should know about it
    properties: Properties = field(default_factory=dict)
    slot: Point3 | None = None  # for a door or window of the designer's kit: the opening's width, middle in y, height
    model: Model | None = None  # makes it an instance, whose shape is the model's
    module: tuple[str, int, Point3] | None = None  # the designer's module, which of its meshes, and its stretch
    asset: str = ""  # the designer's mesh that is shown in place of its model, whose hulls still count
    light: Light | None = None

    def __post_init__(self) -> None:
        if self.model:
            self.shape = self.model.shape

    @cached_property
    def mesh(self) -> Buffers:
        """Its shape as arrays."""
        assert self.shape
        return self.model.mesh if self.model else buffers(self.shape)


@dataclass(frozen=True)
class Parent:
    """The marker of a storey, a room or an opening, for an element to hang its parts from."""

    name: str
    storey: int
    stem: str  # what its parts' names begin with
    origin: complex = 0j  # where the marker stands, in the frame that shapes are given in

    @classmethod
    def of(cls, marker: Part) -> "Parent":
        """Shapes are given in the marker's own frame."""
        return cls(marker.name, marker.storey, marker.name)

    @classmethod
    def of_room(cls, marker: Part, room: Room) -> "Parent":
        """Shapes are given in the storey's frame, as the room's polygon is."""
        x, y, _ = marker.location
        return cls(marker.name, marker.storey, safe_name(room.id), complex(x, y))

    def part(self, role: str, shape: Shape | None = None, **fields: Any) -> Part:
        """A part that is named after this parent and its role, such as `kitchen_floor`."""
        return Part(f"{self.stem}_{role}", self.name, shape, origin=self.origin, storey=self.storey, **fields)

    def instance(self, role: str, model: Model, point: complex, height: float = 0.0, **fields: Any) -> Part:
        """A part that is named after its role, and shows a model with its origin at a point."""
        return self.marker(f"{self.stem}_{role}", point, height, model=model, **fields)

    def marker(self, name: str, point: complex, height: float = 0.0, **fields: Any) -> Part:
        """A marker with a name of its own, at a point of the frame that shapes are given in."""
        offset = point - self.origin
        return Part(name, self.name, location=(offset.real, offset.imag, height), storey=self.storey, **fields)
