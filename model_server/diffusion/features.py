"""What the network is told about the geometry of a drawing. Nothing here is learnt."""

import torch
from torch import Tensor
from torch.nn import functional

from model_server.diffusion.hints import AREA, LOG_AREA, UNIT
from model_server.diffusion.relations import NEIGHBOUR, OWN_DOOR, PADDING, SAME_LOOP
from model_server.diffusion.tokens import KIND, KINDS, PIECE, SLOTS, Tokens, take

SHAPE_FEATURES = SLOTS * 8 + 8
WALL_FEATURES = SLOTS * 8
AREA_FEATURES = SLOTS * 2 + 1
PAIR_FEATURES = 12


def linked(relations: Tensor) -> Tensor:
    """Which tokens are a room and its door, or two rooms that a door joins."""
    return (relations >= OWN_DOOR) & (relations <= NEIGHBOUR)


def geometric_features(corners: Tensor, tokens: Tokens, with_walls: bool) -> tuple[Tensor, Tensor]:
    """The features of each token, [B, T, features], and of each pair of tokens, [PAIR_FEATURES, B, T, T]."""
    with torch.autocast(corners.device.type, enabled=False):
        boxes = _loop_boxes(corners, tokens)
        features = _shape_features(corners, boxes, tokens)
        if with_walls:
            features = torch.cat([features, _wall_features(corners, tokens)], -1)
        return features, _pair_features(boxes)


def area_features(corners: Tensor, tokens: Tokens, same_loop: Tensor) -> Tensor:
    """[B, T, AREA_FEATURES]: how far each room is from the area asked of it, alone and along each of its walls."""
    with torch.autocast(corners.device.type, enabled=False):
        walls = (take(corners, tokens.successor) - corners) * tokens.real[..., None]  # [B, C, 2]
        swept = (corners[..., 0] + walls[..., 0] / 2) * walls[..., 1]  # [B, C]
        areas = same_loop @ swept.unflatten(1, (-1, SLOTS)).sum(-1, keepdim=True)  # [B, T, 1]
        lack = 3 * (tokens.hints[..., LOG_AREA, None] - areas.clamp(min=0.01).log())
        lack = lack.tanh() * tokens.hints[..., AREA.start, None]  # [B, T, 1]
        headings = (walls * UNIT).tanh().view(*areas.shape[:2], -1)  # [B, T, 2 SLOTS]
        return torch.cat([lack, lack * headings], -1)


def wall_points(corners: Tensor, tokens: Tokens, count: int) -> Tensor:
    """The paper's view, [B, C, 2 count]: each corner, and points along the wall to the next."""
    shares = torch.arange(count, device=corners.device)[:, None] / count
    return torch.lerp(corners[:, :, None], take(corners, tokens.successor)[:, :, None], shares).flatten(2)


def _loop_boxes(corners: Tensor, tokens: Tokens) -> Tensor:
    """[B, T, 4]: the bounding box of each token's loop, as -low and high."""
    own = torch.cat([-corners, corners], -1).unflatten(1, (-1, SLOTS)).amax(2)
    starts_a_loop = tokens.labels[..., PIECE, None] == 0
    loops = (starts_a_loop.cumsum(1) - 1).expand_as(own)
    return own.scatter_reduce(1, loops, own, "amax", include_self=False).gather(1, loops)


def _shape_features(corners: Tensor, boxes: Tensor, tokens: Tokens) -> Tensor:
    """Each corner, its wall and its place in the loop; the loop's size; the way to the loops it is linked with."""
    walls = take(corners, tokens.successor) - corners  # [B, C, 2]
    centres = (boxes[..., 2:] - boxes[..., :2]) / 2  # [B, T, 2]
    sizes = boxes[..., 2:] + boxes[..., :2]  # [B, T, 2]
    spokes = corners - centres.repeat_interleave(SLOTS, 1)  # [B, C, 2]
    each = torch.cat([corners, walls, (walls * UNIT).tanh(), 2 * spokes], -1) * tokens.real[..., None]
    links = linked(tokens.relations).float()  # [B, T, T]
    pull = links @ centres / links.sum(-1, keepdim=True).clamp(min=1) - centres  # [B, T, 2]
    return torch.cat([each.view(*boxes.shape[:2], -1), centres, sizes, (3 * sizes - 1).tanh(), 2 * pull], -1)


def _wall_features(corners: Tensor, tokens: Tokens) -> Tensor:
    """For each wall, how much of it lies near a facing wall and how far off: of any room, and of linked loops."""
    start = corners * UNIT  # [B, C, 2]
    wall = take(start, tokens.successor) - start
    length = wall.norm(dim=-1, keepdim=True).clamp(min=0.05)  # [B, C, 1]
    along = wall / length * tokens.real[..., None]
    outward = torch.stack([along[..., 1], -along[..., 0]], -1)

    def seen_from_walls(axis: Tensor, points: Tensor) -> Tensor:  # [B, other wall, wall]
        x, y = axis.mT.contiguous()[:, :, None].unbind(1)
        return (points[..., :1] * x).addcmul_(points[..., 1:], y).sub_((axis * start).sum(-1)[:, None])

    gap = seen_from_walls(outward, start + wall / 2)  # [B, C, C]
    # A facing wall runs the other way, so its start is the far end; any other wall shares nothing.
    shared = seen_from_walls(along, start).minimum(length.mT).sub_(seen_from_walls(along, start + wall).relu_())
    weight = shared.relu_().div_((2 * gap).square_().add_(1).square_())  # [B, C, C]
    relations, kinds = tokens.relations.mT, tokens.labels[..., KIND, None]
    walled = (kinds < KINDS["door"]) | (kinds >= KINDS["footprint"])
    others = (relations > SAME_LOOP) & (relations < PADDING) & walled
    masks = torch.stack([others, linked(relations)]).float().repeat_interleave(SLOTS, -1)  # [2, B, T, C]
    totals = [(part.unflatten(1, (-1, SLOTS)).sum(2) * masks).sum(2) for part in (weight, weight * gap)]
    contact, pull = (total.permute(1, 2, 0) for total in totals)  # [B, C, 2]
    offset = pull / (contact + 0.02)
    moves = (2 * offset).tanh()[..., None] * outward[:, :, None]  # [B, C, 2, 2]
    features = torch.cat([contact.tanh(), (contact / length).clamp(max=2), moves.flatten(2)], -1)
    return features.reshape(*relations.shape[:2], -1)


def _pair_features(boxes: Tensor) -> Tensor:
    """[PAIR_FEATURES, B, T, T]: how two loops' boxes meet, line up and overlap."""
    sides = boxes.permute(2, 0, 1).contiguous() * (UNIT / 2)  # [4, B, T]
    mine, theirs = sides[..., None], sides[:, :, None]
    reach = mine + theirs.roll(2, 0)  # how far each of my sides passes their opposite side
    common = torch.minimum(mine, theirs)
    overlap = common[:2] + common[2:]
    depth = overlap[:1].minimum(overlap[1:])
    return functional.softsign(torch.cat([reach, mine - theirs, overlap, depth * 4, depth / 3]))
