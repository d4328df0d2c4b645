"""How a plan is built: its look and sizes in metres, and each engine's preset."""

from dataclasses import dataclass

LOOKS = {
    "massing": "A coloured volume for each room",
    "blockout": "Walls and openings with a metre grid",
    "finished": "Doors, glazed windows, skirting and railings, with materials by room",
}
ROOFS = {
    "flat": "A flat roof behind a parapet",
    "hipped": "Slopes down to every wall",
    "gabled": "Like hipped, with a gable wherever a ridge ends at a wall",
}
SLAB = 0.2  # from a ceiling to the floor above it
LIMITS = {
    "scale": (0.25, 20.0),
    "storey_height": (2.0, 30.0),
    "inner_wall": (0.04, 1.0),
    "outer_wall": (0.04, 1.5),
    "door_width": (0.5, 5.0),
    "slant_allowance": (0.0, 0.6),
    "door_height": (1.5, 10.0),
    "window_scale": (0.2, 3.0),
    "window_height": (0.3, 10.0),
    "roof_pitch": (5.0, 60.0),
    "eaves": (0.0, 2.0),
    "leaf_angle": (0.0, 90.0),
    "step_rise": (0.05, SLAB),
    "step_run": (0.1, 1.0),
    "stair_width": (0.7, 5.0),
    "grid": (0.0, 2.0),
}
FINEST_GRID = 0.25


@dataclass(frozen=True)
class Style:
    look: str = "finished"
    scale: float = 1.0
    storey_height: float = 2.8
    inner_wall: float = 0.12
    outer_wall: float = 0.22
    door_width: float = 0.8  # narrower doors are widened to this
    slant_allowance: float = 0.0  # and to this much more in a wall that follows neither axis
    door_height: float = 2.1  # windows end at the same height
    window_scale: float = 1.0
    window_height: float = 1.25
    roof: str = "hipped"
    roof_pitch: float = 30.0
    eaves: float = 0.3
    leaf_angle: float = 75.0
    step_rise: float = 0.18  # at most: a storey has a whole, even number of steps
    step_run: float = 0.28
    stair_width: float = 1.0
    grid: float = 0.0

    @property
    def inner_depth(self) -> float:
        """From a wall's line in the plan to its face in a room."""
        return self.inner_wall / 2

    @property
    def outer_depth(self) -> float:
        """From a wall's line to its face in the open air. Outer walls thicken outwards, so rooms have no steps."""
        return max(self.outer_wall - self.inner_depth, 0.02)

    def allowance(self, direction: complex) -> float:
        """The extra width of a door or a flight beside a wall of that direction."""
        return self.slant_allowance if min(abs(direction.real), abs(direction.imag)) > 0.01 else 0.0

    def least_door(self, direction: complex) -> float:
        """The width that a door in a wall of that direction is widened to."""
        return self.door_width + self.allowance(direction)


@dataclass(frozen=True)
class Preset:
    label: str
    style: Style
    units_per_metre: float = 1.0  # in FBX and OBJ; glTF is always in metres with Y up
    up_axis: str = "Y"


def _level(scale: float, door: tuple[float, float], slant_allowance: float, stair: tuple[float, ...]) -> Style:
    (door_width, door_height), (step_rise, step_run, stair_width) = door, stair
    return Style(
        look="blockout",
        scale=scale,
        storey_height=3.0 + SLAB,
        inner_wall=0.2,
        outer_wall=0.2,
        door_width=door_width,
        slant_allowance=slant_allowance,
        door_height=door_height,
        window_height=door_height - 1.0,
        roof="flat",
        step_rise=step_rise,
        step_run=step_run,
        stair_width=stair_width,
    )


# Doors are as wide as the engine's default navigation agent needs once the walls are turned into voxels.
PRESETS = {
    "real": Preset("Real", Style()),
    "godot": Preset("Godot", _level(2.0, (1.6, 2.5), 0.55, (0.1, 0.15, 2.0))),
    "unity": Preset("Unity", _level(2.0, (1.5, 2.5), 0.2, (0.1, 0.15, 2.0))),
    "unreal": Preset("Unreal", _level(1.7, (1.2, 2.2), 0.55, (0.15, 0.25, 1.5)), units_per_metre=100.0, up_axis="Z"),
}
