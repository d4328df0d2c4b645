"""What the network is told about the geometry of a drawing. Nothing here is learnt."""

import torch
from torch import Tensor
from torch.nn import functional

from model_server.diffusion import tokens as tk
from model_server.diffusion.tokens import SLOTS, UNIT, Tokens, take

SHAPE_FEATURES = SLOTS * 8 + 8
WALL_FEATURES = SLOTS * 8
PAIR_FEATURES = 12


def linked(relations: Tensor) -> Tensor:
    return (relations >= tk.OWN_DOOR) & (relations <= tk.NEIGHBOUR)


def loop_boxes(corners: Tensor, tokens: Tokens) -> Tensor:
    """[B, T, 4]: the bounding box of each token's loop, as -low and high."""
    own = torch.cat([-corners, corners], -1).unflatten(1, (-1, SLOTS)).amax(2)
    loops = ((tokens.labels[..., 2:3] == 0).cumsum(1) - 1).expand_as(own)
    return own.scatter_reduce(1, loops, own, "amax", include_self=False).gather(1, loops)


def shapes(corners: Tensor, boxes: Tensor, tokens: Tokens) -> Tensor:
    """Each corner, its wall and its place in the loop; the loop's size; the way to the loops it is linked with."""
    walls = take(corners, tokens.successor) - corners
    centres, sizes = (boxes[..., 2:] - boxes[..., :2]) / 2, boxes[..., 2:] + boxes[..., :2]
    spokes = corners - centres.repeat_interleave(SLOTS, 1)
    each = torch.cat([corners, walls, (walls * UNIT).tanh(), 2 * spokes], -1) * tokens.real[..., None]
    links = linked(tokens.relations).float()
    pull = links @ centres / links.sum(-1, keepdim=True).clamp(min=1) - centres
    return torch.cat([each.view(*boxes.shape[:2], -1), centres, sizes, (3 * sizes - 1).tanh(), 2 * pull], -1)


def wall_contacts(corners: Tensor, tokens: Tokens) -> Tensor:
    """For each wall, how much of it lies near a facing wall and how far off: of any room, and of linked loops."""
    start = corners * UNIT
    wall = take(start, tokens.successor) - start
    length = wall.norm(dim=-1, keepdim=True).clamp(min=0.05)
    along = wall / length * tokens.real[..., None]
    outward = torch.stack([along[..., 1], -along[..., 0]], -1)

    def seen_from_walls(axis: Tensor, points: Tensor) -> Tensor:  # [B, other wall, wall]
        x, y = axis.mT.contiguous()[:, :, None].unbind(1)
        return (points[..., :1] * x).addcmul_(points[..., 1:], y).sub_((axis * start).sum(-1)[:, None])

    gap = seen_from_walls(outward, start + wall / 2)
    # A facing wall runs the other way, so its start is the far end; any other wall shares nothing.
    shared = seen_from_walls(along, start).minimum(length.mT).sub_(seen_from_walls(along, start + wall).relu_())
    weight = shared.relu_().div_((2 * gap).square_().add_(1).square_())
    relations, kinds = tokens.relations.mT, tokens.labels[..., :1]
    walled = (kinds < tk.KINDS["door"]) | (kinds == tk.KINDS["footprint"])
    others = (relations > tk.SAME_LOOP) & (relations < tk.PADDING) & walled
    masks = torch.stack([others, linked(relations)]).float().repeat_interleave(SLOTS, -1)  # [2, B, T, C]
    totals = [(part.unflatten(1, (-1, SLOTS)).sum(2) * masks).sum(2) for part in (weight, weight * gap)]
    contact, pull = (total.permute(1, 2, 0) for total in totals)  # [B, C, 2]
    offset = pull / (contact + 0.02)
    moves = (2 * offset).tanh()[..., None] * outward[:, :, None]
    return torch.cat([contact.tanh(), (contact / length).clamp(max=2), moves.flatten(2)], -1).reshape(
        *relations.shape[:2], -1
    )


def wall_points(corners: Tensor, tokens: Tokens, count: int) -> Tensor:
    """The paper's view: each corner, and points along the wall to the next."""
    shares = torch.arange(count, device=corners.device)[:, None] / count
    return torch.lerp(corners[:, :, None], take(corners, tokens.successor)[:, :, None], shares).flatten(2)


def pairs(boxes: Tensor) -> Tensor:
    """[PAIR_FEATURES, B, T, T]: how two loops' boxes meet, line up and overlap."""
    sides = boxes.permute(2, 0, 1).contiguous() * (UNIT / 2)
    mine, theirs = sides[..., None], sides[:, :, None]
    reach = mine + theirs.roll(2, 0)  # how far each of my sides passes their opposite side
    common = torch.minimum(mine, theirs)
    overlap = common[:2] + common[2:]
    depth = overlap[:1].minimum(overlap[1:])
    return functional.softsign(torch.cat([reach, mine - theirs, overlap, depth * 4, depth / 3]))


def survey(corners: Tensor, tokens: Tokens, close_up: bool) -> tuple[Tensor, Tensor]:
    """The features of each token and of each pair of tokens. Walls are worth a close look only once they are tidy."""
    with torch.autocast(corners.device.type, enabled=False):
        boxes = loop_boxes(corners, tokens)
        seen = shapes(corners, boxes, tokens)
        return torch.cat([seen, wall_contacts(corners, tokens)], -1) if close_up else seen, pairs(boxes)
