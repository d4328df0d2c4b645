"""How a house's sizes follow its player and its scale.

The player decides the doors and the stairs. The scale decides how high a storey is and how wide a flight.
"""

import math
from dataclasses import dataclass

from .settings import LIMITS, Settings

_TRUE_SIZE = Settings()
_DOOR_TO_PLAYER = _TRUE_SIZE.door_width / _TRUE_SIZE.player_width
_STAIR_TO_PLAYER = _TRUE_SIZE.stair_width / _TRUE_SIZE.player_width
_HEADROOM = _TRUE_SIZE.door_height - _TRUE_SIZE.player_height
_ABOVE_A_DOOR = _TRUE_SIZE.storey_height - _TRUE_SIZE.door_height
_WIDEST_AT_TRUE_SCALE = 0.7  # of a player: a plan's least doors and stairs are 0.8 m wide
FOLLOWERS = ("storey_height", "door_width", "door_height", "stair_width", "step_rise", "step_run")


@dataclass(frozen=True)
class Player:
    """An upright capsule, in metres."""

    width: float
    height: float

    @classmethod
    def of(cls, settings: Settings) -> "Player":
        return cls(settings.player_width, settings.player_height)


def usual_player(preset: Settings, scale: float) -> Player:
    """A preset's own player, or a slimmer one at a scale that cannot hold that."""
    if preset.player_width <= _WIDEST_AT_TRUE_SCALE * scale:
        return Player.of(preset)
    return Player(round(_TRUE_SIZE.player_width * scale, 3), _TRUE_SIZE.player_height)


def suited_sizes(preset: Settings, player: Player, scale: float) -> dict[str, float]:
    """The values of `FOLLOWERS`. For a preset's own player and scale, they are the preset's."""
    is_presets = player == Player.of(preset)
    like = preset if is_presets else _TRUE_SIZE
    sizes = {name: getattr(like, name) for name in FOLLOWERS}
    if not is_presets:
        sizes["door_width"] = max(_DOOR_TO_PLAYER * player.width, _TRUE_SIZE.door_width)
        sizes["door_height"] = max(player.height + _HEADROOM, _TRUE_SIZE.door_height)
        sizes["stair_width"] = max(_STAIR_TO_PLAYER * player.width, _TRUE_SIZE.stair_width)
    # Heights grow more slowly than the plan, as they do from a cottage to a palace.
    growth = math.sqrt(scale / like.scale)
    sizes["storey_height"] = max(round(like.storey_height * growth, 1), sizes["door_height"] + _ABOVE_A_DOOR)
    sizes["stair_width"] = max(sizes["stair_width"], like.stair_width * growth)
    return {name: min(max(round(size, 2), LIMITS[name][0]), LIMITS[name][1]) for name, size in sizes.items()}
