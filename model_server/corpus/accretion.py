"""Layout by accretion: each block is set against its parent where it fits most snugly.

A box is [x0, y0, x1, y1] in lattice cells; side s of it is the wall at box[s].
"""

from typing import Any

import numpy as np
from numba import njit

from model_server.corpus.blocks import CONTACT, Blocks

CANDIDATES = 160
SKY = 28  # cells of open air in front of a wall that make it an outer wall
FACADE = 6  # cells of outer wall that hold a window or an entrance
SMALL_ROOM = 130  # cells
LIGHT, GROUND = 0, 1
REFUSED = -1e9


@njit(cache=True)
def accrete(blocks: Blocks, boxes: np.ndarray, placed: int, seed: int, attempts: int) -> bool:
    """Fill in the boxes after the first `placed`, keeping the best of a few attempts."""
    np.random.seed(seed)
    trial, best, finished = boxes.copy(), REFUSED, 0
    for _ in range(attempts):
        trial[:placed] = boxes[:placed]
        score = _attempt(blocks, trial, placed)
        if score > best:
            best = score
            boxes[placed:] = trial[placed:]
        finished += score > REFUSED
        if finished == 3:
            break
    if finished and not placed:
        for _ in range(2):
            _flush(blocks, boxes)
    return finished > 0


@njit(cache=True)
def _attempt(blocks: Blocks, boxes: np.ndarray, placed: int) -> float:
    # A bit for each cell of each side that still sees daylight, or open ground.
    exposed = np.zeros((len(boxes), 4, 2), np.int64)
    waiting = np.zeros(len(blocks.linked), np.int64)  # cells of wall that each room's later neighbours need
    for block in range(1, len(boxes)):
        waiting[blocks.parent[block]] += _frontage(blocks, block)
    if not placed:
        boxes[0, :2] = 0
        boxes[0, 2], boxes[0, 3] = round(blocks.size[0, 0]), round(blocks.size[0, 1])
    after, best_box, total = exposed.copy(), boxes[0].copy(), 0.0
    for block in range(len(boxes)):
        if block:
            waiting[blocks.parent[block]] -= _frontage(blocks, block)
        if block >= max(placed, 1):
            best = REFUSED
            for _ in range(CANDIDATES):
                if not _propose(blocks, boxes, block, exposed):
                    continue
                score = _snugness(blocks, boxes, block)
                if score > best:
                    for entry in range(8 * block):
                        after.flat[entry] = exposed.flat[entry]
                    _shade(blocks, boxes, block, after)
                    score -= _crowding(blocks, block, after, waiting)
                    if score > best:
                        best = score
                        best_box[:] = boxes[block]
            if best < -1e5:
                return REFUSED
            boxes[block] = best_box
            total += best
        _shade(blocks, boxes, block, exposed)
    width, height = boxes[:, 2].max() - boxes[:, 0].min(), boxes[:, 3].max() - boxes[:, 1].min()
    filled = ((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])).sum() / (width * height)
    return total / len(boxes) + 4 * filled - 0.5 * _oddities(blocks, boxes, exposed)


@njit(cache=True)
def _oddities(blocks: Blocks, boxes: np.ndarray, exposed: np.ndarray) -> int:
    """Count what real homes avoid: small rooms that stick out, halls to nowhere, balconies that face out by an end."""
    found = 0
    for block in range(len(boxes)):
        x, y = boxes[block, 2] - boxes[block, 0], boxes[block, 3] - boxes[block, 1]
        outer = exposed[block, :, GROUND] != 0
        if blocks.open_air[blocks.room[block]]:
            found += not outer[int(x > y) :: 2].any()
        else:
            found += outer.sum() == 3 and x * y < SMALL_ROOM
        if blocks.parent[block] == blocks.room[block]:
            used = False
            for other in range(block + 1, len(boxes)):
                x, y = overlap(boxes, block, other, 0), overlap(boxes, block, other, 1)
                used |= blocks.parent[other] == blocks.room[block] and min(x, y) == 0 and max(x, y) >= CONTACT
            found += not used
    return found


@njit(cache=True, inline="always")
def _frontage(blocks: Blocks, block: int) -> int:
    return 0 if blocks.parent[block] == blocks.room[block] else max(blocks.least[block], 7)


@njit(cache=True, inline="always")
def overlap(boxes: np.ndarray, a: int, b: int, axis: int) -> Any:
    """How far two boxes overlap along an axis; negative for a gap."""
    return min(boxes[a, axis + 2], boxes[b, axis + 2]) - max(boxes[a, axis], boxes[b, axis])


@njit(cache=True, inline="always")
def _propose(blocks: Blocks, boxes: np.ndarray, block: int, exposed: np.ndarray) -> bool:
    """Put the block against a side of its parent, its walls in line with others nearby."""
    host = np.random.randint(block)
    while blocks.room[host] != blocks.parent[block]:
        host = np.random.randint(block)
    side = np.random.randint(4)
    if not exposed[host, side, GROUND]:
        return False
    out, along = side % 2, 1 - side % 2
    own = blocks.room[host] == blocks.room[block]
    turned = int(np.random.random() < (0.1 if blocks.open_air[blocks.room[block]] else 0.8 if own else 0.5))
    depth = round(blocks.size[block, turned] * np.random.uniform(0.88, 1.12))
    span = round(blocks.size[block, 1 - turned] * np.random.uniform(0.88, 1.12))
    guide = host if np.random.random() < 0.5 else np.random.randint(block)
    line = boxes[guide, along + 2 * np.random.randint(2)]
    if np.random.random() < (0.45 if own else 0.1):
        line = np.random.randint(boxes[host, along], boxes[host, along + 2] + 1)
    forward = np.random.randint(2)
    boxes[block, along + 2 - 2 * forward] = line
    boxes[block, along + 2 * forward] = _in_line(boxes, block, along, line + span * (2 * forward - 1), span)
    boxes[block, (side + 2) % 4] = boxes[host, side]
    boxes[block, side] = _in_line(boxes, block, out, boxes[host, side] + (depth if side > 1 else -depth), depth)
    return overlap(boxes, block, host, along) >= CONTACT and _sized(blocks, boxes, block, 1.25)


@njit(cache=True, inline="always")
def _in_line(boxes: np.ndarray, block: int, axis: int, wanted: int, length: int) -> int:
    nearest, reach = wanted, 1.5 + np.random.random() * length / 4
    for other in range(block):
        for end in (axis, axis + 2):
            if abs(boxes[other, end] - wanted) < reach:
                nearest, reach = boxes[other, end], abs(boxes[other, end] - wanted)
    return nearest


@njit(cache=True, inline="always")
def _sized(blocks: Blocks, boxes: np.ndarray, block: int, slack: float) -> bool:
    x, y = boxes[block, 2] - boxes[block, 0], boxes[block, 3] - boxes[block, 1]
    width, length = blocks.size[block, 0], blocks.size[block, 1]
    slender = max(x, y) > 1.35 * length / width * min(x, y)
    fits = blocks.least[block] <= min(x, y) <= blocks.most[block]
    return fits and not slender and 0.78 < x * y / (width * length) < slack


@njit(cache=True, inline="always")
def _snugness(blocks: Blocks, boxes: np.ndarray, block: int) -> float:
    room, contact, score, growth = blocks.room[block], 0.0, 0.0, 0.0
    wanted = met = 0  # a bit for each room
    for other in range(block):
        x, y = overlap(boxes, block, other, 0), overlap(boxes, block, other, 1)
        shared, gap = max(x, y), -min(x, y)
        if gap < 0:
            return REFUSED
        neighbour = blocks.room[other]
        if blocks.linked[room, neighbour] and blocks.parent[block] != room:
            wanted |= 1 << neighbour
        if shared > 0 and gap == 0:
            along = 0 if x > y else 1
            contact += shared if neighbour != room else shared / 4
            met |= (shared >= CONTACT) << neighbour
            # Rooms gather round their parent's arms, so that no hall leads nowhere.
            score += 0.5 * (shared >= CONTACT and blocks.parent[other] == neighbour == blocks.parent[block])
            score += 0.9 * (blocks.wet[room] and blocks.wet[neighbour] and shared >= CONTACT)
            for end in (along, along + 2):
                step = abs(boxes[block, end] - boxes[other, end])
                score += 0.25 if step == 0 else -2.0 if step == 1 else -0.2 if step == 2 else 0.0
        elif shared > 0 and gap < 6:
            score -= 0.7
    if wanted & ~met:
        return REFUSED
    if blocks.wing[block]:
        # A wing runs on in a straight line, away from the first room.
        away = boxes[block, :2] + boxes[block, 2:] - boxes[0, :2] - boxes[0, 2:]
        return np.random.random() - contact / 8 + (np.abs(away).max() - 2 * np.abs(away).min()) / 10
    if blocks.parent[block] == room:
        return min(score, 0) / 4 + np.random.random()  # an arm reaches out, for other rooms to gather round
    for axis in range(2):
        growth += max(boxes[:block, axis].min() - boxes[block, axis], 0)
        growth += max(boxes[block, axis + 2] - boxes[:block, axis + 2].max(), 0)
    half = boxes[block, 2] - boxes[block, 0] + boxes[block, 3] - boxes[block, 1]
    return score + (2.0 * contact - 1.2 * growth) / half + 0.3 * np.random.random()


@njit(cache=True)
def _shade(blocks: Blocks, boxes: np.ndarray, block: int, exposed: np.ndarray) -> None:
    """Add a block to the record of which walls are exposed."""
    for side in range(4):
        along = 1 - side % 2
        exposed[block, side, LIGHT] = exposed[block, side, GROUND] = (
            1 << min(boxes[block, along + 2] - boxes[block, along], 62)
        ) - 1
    for other in range(block):
        for along in range(2):
            shared = overlap(boxes, block, other, along)
            if shared > 0 and overlap(boxes, block, other, 1 - along) > -SKY:
                for shaded, shading in ((block, other), (other, block)):
                    side = 1 - along + 2 * (boxes[shading, 1 - along] > boxes[shaded, 1 - along])
                    start = min(max(boxes[shading, along] - boxes[shaded, along], 0), 62)
                    clear = ~(((1 << min(shared, 62)) - 1) << start)
                    exposed[shaded, side, GROUND] &= clear
                    if not blocks.open_air[blocks.room[shading]]:
                        exposed[shaded, side, LIGHT] &= clear


@njit(cache=True)
def _crowding(blocks: Blocks, block: int, exposed: np.ndarray, waiting: np.ndarray) -> float:
    """The cost of leaving rooms short of wall for their windows, entrances and later neighbours."""
    cost, free, light, ground = 0.0, 0, False, False
    for other in range(block + 1):
        for side in range(4):
            light |= _longest_run(exposed[other, side, LIGHT]) >= FACADE
            run = _longest_run(exposed[other, side, GROUND])
            ground |= run >= FACADE
            free += run if run >= CONTACT else 0
        room = blocks.room[other]
        if other == block or blocks.room[other + 1] != room:
            if (blocks.needs_light[room] and not light) or (blocks.needs_ground[room] and not ground):
                return 1e6
            needed = waiting[room] + FACADE * (blocks.needs_light[room] + blocks.needs_ground[room])
            cost += 0.2 * max(needed - free, 0) * (waiting[room] > 0)
            cost += 0.07 * max(blocks.facade[room] - free, 0)
            free, light, ground = 0, False, False
    return cost


@njit(cache=True, inline="always")
def _longest_run(bits: int) -> int:
    run = 0
    while bits:
        bits &= bits >> 1
        run += 1
    return run


@njit(cache=True)
def _flush(blocks: Blocks, boxes: np.ndarray) -> None:
    """Push free walls out to meet a facing wall, or to line up with a neighbour's."""
    for block in range(len(boxes)):
        for side in range(4):
            sign, along, start = (1 if side > 1 else -1), 1 - side % 2, boxes[block, side]
            facing = flush = 99
            for other in range(len(boxes)):
                shared = overlap(boxes, block, other, along)
                ahead = sign * (boxes[other, (side + 2) % 4] - start)
                beyond = sign * (boxes[other, side] - start)
                if other != block and shared > 0 and ahead >= 0:
                    facing = min(facing, ahead)
                elif shared == 0 and ahead <= 0 < beyond:
                    flush = min(flush, beyond)
            push = facing if facing <= 6 else flush if flush <= 5 else 0
            boxes[block, side] += sign * push
            if not _sized(blocks, boxes, block, 1.45):
                boxes[block, side] = start
