"""What is wrong with a drawing, as numbers with gradients. All are zero for a plan of the corpus.

Walls are taken to follow the axes, so a plan with a slanted wall has no flaws.
"""

import torch
from torch import Tensor

from model_server.diffusion.hints import AREA, LOG_AREA
from model_server.diffusion.relations import OWN_ROOM, PADDING, SAME_LOOP
from model_server.diffusion.tokens import KIND, KINDS, PIECE, SLOTS, Tokens, take

FAR = 100.0
SLANT = 0.01  # in UNITs; a wall that strays further from an axis is slanted on purpose
DOOR_WEIGHT, AREA_WEIGHT = 1.0, 0.3


def flaws(corners: Tensor, tokens: Tokens) -> Tensor:
    """For each plan, [B], in UNITs: the sum of all its flaws."""
    ends = take(corners, tokens.successor)
    true_walls = (take(tokens.corners, tokens.successor) - tokens.corners).abs()
    on_axes = true_walls.amin(-1).amax(-1) < SLANT
    crooked = ((ends - corners).abs().amin(-1) * tokens.real).sum(1)
    untiled = (_untiled(corners, ends, tokens) + _untiled(corners.flip(-1), ends.flip(-1), tokens)) / 2
    stray_doors = DOOR_WEIGHT * _stray_doors(corners, ends, tokens)
    return (untiled + crooked + stray_doors + AREA_WEIGHT * _area_errors(corners, ends, tokens)) * on_axes


def _per_token(values: Tensor) -> Tensor:
    """[B, T, T], summed from [B, C, C]."""
    return values.unflatten(2, (-1, SLOTS)).sum(3).unflatten(1, (-1, SLOTS)).sum(2)


def _untiled(starts: Tensor, ends: Tensor, tokens: Tokens) -> Tensor:
    """The area that rooms cover twice, and that they leave bare within their outline or cover outside it.

    The area common to two loops is a sum over pairs of their walls: each pair adds the strip that lies between
    the two, with the sign of their directions.
    """
    runs = (ends[..., 0] - starts[..., 0]) * tokens.real  # [B, C]
    low, high = starts[..., 0] + runs.clamp(max=0), starts[..., 0] + runs.clamp(min=0)
    height = (starts[..., 1] + ends[..., 1]) / 2
    shared = (torch.minimum(high[:, None], high[..., None]) - torch.maximum(low[:, None], low[..., None])).relu()
    signs = runs.sign()[:, None] * runs.sign()[..., None]
    common = _per_token(-signs * shared * (height[:, None] - height[..., None]).abs() / 2)  # [B, T, T]

    kinds, present = tokens.labels[..., KIND], tokens.relations[:, 0] != PADDING  # [B, T]
    rooms = present & (kinds < KINDS["door"])
    outline = present & (kinds >= KINDS["footprint"])
    is_envelope = outline & (kinds == KINDS["envelope"])
    within = rooms & ~(is_envelope.any(1, keepdim=True) & (kinds == KINDS["balcony"]))
    overlapping = rooms[:, None] & rooms[..., None] & (tokens.relations > SAME_LOOP)
    # An outline runs clockwise, so it cancels the rooms that fill it. A patch fills only a part of its envelope.
    is_patch = (is_envelope & tokens.fixed[:, ::SLOTS]).any(1, keepdim=True)
    tiles = (within | outline) & outline.any(1, keepdim=True) & ~is_patch
    unfilled = (common * (tiles[:, None] & tiles[..., None])).sum((1, 2))
    return unfilled + (common * overlapping).sum((1, 2)).relu() / 2


def _stray_doors(starts: Tensor, ends: Tensor, tokens: Tokens) -> Tensor:
    """How far each end of each door is from the walls of each of its rooms."""
    points = starts.unflatten(1, (-1, SLOTS))[:, :, :2, None]  # [B, T, 2, 1, 2]
    low, high = torch.minimum(starts, ends)[:, None, None], torch.maximum(starts, ends)[:, None, None]
    distances = ((low - points).relu() + (points - high).relu()).sum(-1)  # [B, T, 2, C]
    to_walls = distances.sum(2) + FAR * ~tokens.real[:, None]  # [B, T, C]: both ends lie on the same wall
    to_tokens = to_walls.unflatten(2, (-1, SLOTS)).amin(3)  # [B, T, T]
    first_pieces = tokens.labels[..., PIECE] == 0
    loops = (first_pieces.cumsum(1) - 1)[:, None].expand_as(to_tokens)
    to_loops = to_tokens.scatter_reduce(2, loops, to_tokens, "amin", include_self=False).gather(2, loops)
    return (to_loops * ((tokens.relations == OWN_ROOM) & first_pieces[:, None])).sum((1, 2))


def _area_errors(starts: Tensor, ends: Tensor, tokens: Tokens) -> Tensor:
    """How far the rooms are from the areas asked of them, as the side of a square."""
    swept = (starts[..., 0] + ends[..., 0]) / 2 * (ends[..., 1] - starts[..., 1]) * tokens.real  # [B, C]
    by_token = swept.unflatten(1, (-1, SLOTS)).sum(-1)[:, None]  # [B, 1, T]
    areas = (by_token * (tokens.relations <= SAME_LOOP)).sum(-1)  # [B, T]
    asked = tokens.hints[..., LOG_AREA].exp()
    counts = tokens.hints[..., AREA.start] * (tokens.labels[..., PIECE] == 0)
    return ((areas - asked).abs() / asked.sqrt() * counts).sum(1)
