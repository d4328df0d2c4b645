"""A house's settings: its look and its sizes in metres, with their choices and limits."""

import math
from dataclasses import dataclass, field

from .modules import Module
from .props.choices import PropChoices

MASSING, BLOCKOUT, FINISHED = "massing", "blockout", "finished"
FLAT, HIPPED, GABLED = "flat", "hipped", "gabled"
SHED, MANSARD, GAMBREL = "shed", "mansard", "gambrel"
PLAIN, OWN = "plain", "own"  # the finished look without a style, and with the designer's own

LOOKS = {
    MASSING: "A coloured volume for each room",
    BLOCKOUT: "Walls and openings with a metre grid",
    FINISHED: "Doors, glazed windows, skirting and railings, with materials by room",
}
ROOFS = {
    FLAT: "A flat roof behind a parapet",
    HIPPED: "Slopes down to every wall",
    GABLED: "Like hipped, with a gable wherever a ridge ends at a wall",
    SHED: "One slope, which rises towards the front",
    MANSARD: "Steep above every wall, and shallow on top",
    GAMBREL: "Like mansard, with a gable wherever a ridge ends at a wall",
}
SLAB = 0.2  # from a ceiling to the floor above it
LIMITS = {
    "scale": (0.25, 20.0),
    "player_width": (0.1, 3.0),
    "player_height": (0.5, 8.0),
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
    "leaf_angle": (0.0, 180.0),
    "step_rise": (0.05, SLAB),
    "step_run": (0.1, 1.0),
    "stair_width": (0.7, 5.0),
    "grid": (0.0, 4.0),
    "style_seed": (0, 1_000_000),
    "foundation": (0.0, 6.0),
    "prop_density": (0.0, 2.0),
    "prop_seed": (0, 1_000_000),
}
FINEST_GRID = 0.25

_THINNEST_FACING = 0.02
_OFF_AXIS = 0.01  # the sine of the least angle at which a wall counts as slanted


@dataclass(frozen=True)
class Settings:
    look: str = FINISHED
    scale: float = 1.0
    player_width: float = 0.5  # nobody gets through a door or up a stair that is narrower
    player_height: float = 1.75
    storey_height: float = 2.8
    inner_wall: float = 0.12
    outer_wall: float = 0.22
    door_width: float = 0.8  # narrower doors are widened to this
    slant_allowance: float = 0.0  # and to this much more in a wall that follows neither axis
    door_height: float = 2.1  # windows end at the same height
    window_scale: float = 1.0
    window_height: float = 1.25
    roof: str = HIPPED
    roof_pitch: float = 30.0
    eaves: float = 0.3
    leaf_angle: float = 75.0
    step_rise: float = 0.18  # at most
    step_run: float = 0.28
    stair_width: float = 1.0
    grid: float = 0.0
    style: str = PLAIN  # of the finished look
    style_seed: int = 0
    own_style: str = ""  # the definition of the style OWN, as JSON
    style_sizes: bool = True  # whether a style decides the roof, the outer walls and the windows' size
    foundation: float = 0.0  # how much further down the plinth and the steps go, as on a slope
    furnish: bool = False  # with props and lights
    prop_density: float = 1.0  # at 0 a room has only what it needs
    prop_seed: int = 0
    modules: tuple[Module, ...] = ()  # are read from the designer's collection
    prop_choices: PropChoices = field(default_factory=PropChoices)  # is read from a house's rooms and its assets

    @property
    def inner_depth(self) -> float:
        """From a wall's line in the plan to its face in a room."""
        return self.inner_wall / 2

    @property
    def outer_depth(self) -> float:
        """From a wall's line to its face in the open air. Outer walls thicken outwards, so rooms have no steps."""
        return max(self.outer_wall - self.inner_depth, _THINNEST_FACING)

    @property
    def risers(self) -> int:
        """The steps of a storey: an even number, so that the two flights of a U are alike."""
        return 2 * math.ceil(self.storey_height / self.step_rise / 2 - 1e-6)

    @property
    def rise(self) -> float:
        """The height of a step as it is built."""
        return self.storey_height / self.risers

    def allowance(self, direction: complex) -> float:
        """The extra width of a door or a flight beside a wall of that direction."""
        return self.slant_allowance if min(abs(direction.real), abs(direction.imag)) > _OFF_AXIS else 0.0

    def least_door(self, direction: complex) -> float:
        """The width that a door in a wall of that direction is widened to."""
        return self.door_width + self.allowance(direction)
