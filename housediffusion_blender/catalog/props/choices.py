"""What a designer has chosen for one house's props, besides its density and seed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Asset:
    """One of the designer's own props, at its true size in metres."""

    name: str
    keys: tuple[str, ...]  # the names and types of the props that it stands for
    width: float
    depth: float
    height: float


@dataclass(frozen=True)
class Lock:
    """A prop that stays as it is while its room is arranged anew. Points are in the plan as built, x + yj."""

    name: str  # in its room
    prop: str
    size: tuple[float, float, float]  # its width, depth and height
    built: tuple[complex, complex, float]  # its middle, the way that it faces, and its lift
    stands: tuple[complex, complex]  # the first two, once the designer has moved it
    walls: str  # a key of the room's shape. In a room of another shape the lock waits
    roll: tuple[int, float]  # the seed and the density of the arrangement that it was taken from


@dataclass(frozen=True)
class RoomChoices:
    room: str
    seed: int = 0  # is added to the house's
    density: float = 1.0  # multiplies the house's
    locks: tuple[Lock, ...] = ()


@dataclass(frozen=True)
class PropChoices:
    rooms: tuple[RoomChoices, ...] = ()
    assets: tuple[Asset, ...] = ()
