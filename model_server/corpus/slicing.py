"""Layout by slicing: a rectangle is cut in two again and again, and the cuts are annealed to fit the programme.

Nodes below `leaves` are the blocks and then the notches; later nodes are cuts.
"""

import numpy as np
from numba import njit

from model_server.corpus.accretion import overlap
from model_server.corpus.blocks import CONTACT, Blocks

FIRST, SECOND, PARENT, AXIS = range(4)


@njit(cache=True)
def slice_up(blocks: Blocks, out: np.ndarray, count: int, notches: int, seed: int) -> bool:
    """Fill in the first `count` boxes, leaving some notches in the outline."""
    np.random.seed(seed)
    leaves = count + notches
    usual = np.empty(leaves)
    usual[:count] = blocks.size[:count, 0] * blocks.size[:count, 1]
    usual[count:] = usual[:count].sum() * np.random.uniform(0.04, 0.11, notches)
    tree = np.full((2 * leaves - 1, 4), -1)
    for leaf in range(1, leaves):
        _graft(tree, leaf, leaves + leaf - 1, np.random.randint(leaf))
    areas = np.ones(len(tree) + 1)  # the last entry is the outline's aspect
    areas[:leaves] = usual
    pairs = _pairs(blocks, count)
    boxes, order = np.zeros((len(tree), 4)), np.zeros(len(tree), np.int64)
    kept_tree, kept_areas, kept_cost = tree.copy(), areas.copy(), np.inf
    steps = 110 * leaves * leaves
    for step in range(steps):
        _mutate(tree, areas, usual, count)
        _cut(tree, areas, boxes, order, leaves)
        cost = _cost(blocks, boxes, pairs, count, leaves, order[0])
        if cost < kept_cost - 3.0 * 0.06 ** (step / steps) * np.log(np.random.random()):
            _copy(kept_tree, kept_areas, tree, areas)
            kept_cost = cost
            if cost == 0:
                out[:count] = np.rint(boxes[:count]).astype(np.int64)
                return True
        else:
            _copy(tree, areas, kept_tree, kept_areas)
    return False


@njit(cache=True, inline="always")
def _copy(tree: np.ndarray, areas: np.ndarray, source_tree: np.ndarray, source_areas: np.ndarray) -> None:
    for node in range(len(tree)):
        for column in range(4):
            tree[node, column] = source_tree[node, column]
    for node in range(len(areas)):
        areas[node] = source_areas[node]


@njit(cache=True)
def _pairs(blocks: Blocks, count: int) -> np.ndarray:
    """Rows of two ranges of blocks; some block of the one must touch some block of the other."""
    rooms = blocks.room[:count]
    rows = []
    for block in range(count):
        own = np.flatnonzero(rooms == rooms[block])
        if block > own[0]:
            rows.append((block, block + 1, own[0], block))
            continue
        for room in np.flatnonzero(blocks.linked[rooms[block]]):
            other = np.flatnonzero(rooms[:block] == room)
            if len(other):
                rows.append((block, own[-1] + 1, other[0], other[-1] + 1))
    return np.array(rows)


@njit(cache=True, inline="always")
def _replace(tree: np.ndarray, old: int, new: int) -> None:
    parent = tree[old, PARENT]
    tree[new, PARENT] = parent
    if parent >= 0:
        tree[parent, FIRST if tree[parent, FIRST] == old else SECOND] = new


@njit(cache=True, inline="always")
def _graft(tree: np.ndarray, node: int, cut: int, beside: int) -> None:
    _replace(tree, beside, cut)
    side = np.random.randint(2)
    tree[cut, side], tree[cut, 1 - side], tree[cut, AXIS] = node, beside, np.random.randint(2)
    tree[node, PARENT] = tree[beside, PARENT] = cut


@njit(cache=True)
def _mutate(tree: np.ndarray, areas: np.ndarray, usual: np.ndarray, count: int) -> None:
    leaves, move = len(usual), np.random.random()
    leaf, cut = np.random.randint(leaves), np.random.randint(leaves, len(tree))
    if move < 0.2:
        areas[leaf] = usual[leaf] * (np.random.uniform(0.8, 1.25) if leaf < count else np.random.uniform(0.4, 1.5))
    elif move < 0.25:
        areas[-1] = np.random.uniform(1, 1.9)
    elif move < 0.35:
        tree[cut, AXIS] = 1 - tree[cut, AXIS]
    elif move < 0.47:
        tree[cut, FIRST], tree[cut, SECOND] = tree[cut, SECOND], tree[cut, FIRST]
    elif move < 0.6:
        other = np.random.randint(leaves)
        above, above_other = tree[leaf, PARENT], tree[other, PARENT]
        if above != above_other:
            _replace(tree, leaf, other)
            tree[above_other, FIRST if tree[above_other, FIRST] == other else SECOND] = leaf
            tree[leaf, PARENT] = above_other
    else:
        node, beside = np.random.randint(len(tree)), np.random.randint(len(tree))
        cut, ancestor = tree[node, PARENT], beside
        while ancestor >= 0 and ancestor != node:
            ancestor = tree[ancestor, PARENT]
        if ancestor < 0 and beside != cut:
            _replace(tree, cut, tree[cut, FIRST] + tree[cut, SECOND] - node)
            _graft(tree, node, cut, beside)


@njit(cache=True)
def _cut(tree: np.ndarray, areas: np.ndarray, boxes: np.ndarray, order: np.ndarray, leaves: int) -> None:
    """Work out every node's box. `order` becomes the cuts from the root down."""
    root, found = 0, 1
    while tree[root, PARENT] >= 0:
        root = tree[root, PARENT]
    order[0] = root
    for index in range(leaves - 1):
        for side in (FIRST, SECOND):
            order[found] = tree[order[index], side]
            found += order[found] >= leaves
    for index in range(leaves - 2, -1, -1):
        areas[order[index]] = areas[tree[order[index], FIRST]] + areas[tree[order[index], SECOND]]
    boxes[root, 0] = boxes[root, 1] = 0
    boxes[root, 2], boxes[root, 3] = np.sqrt(areas[root] * areas[-1]), np.sqrt(areas[root] / areas[-1])
    for index in range(leaves - 1):
        node = order[index]
        first, second, axis = tree[node, FIRST], tree[node, SECOND], tree[node, AXIS]
        for side in range(4):
            boxes[first, side] = boxes[second, side] = boxes[node, side]
        line = boxes[node, axis] + (boxes[node, axis + 2] - boxes[node, axis]) * areas[first] / areas[node]
        boxes[first, axis + 2] = boxes[second, axis] = line


@njit(cache=True, inline="always")
def _apart(boxes: np.ndarray, a: int, b: int) -> float:
    x, y = overlap(boxes, a, b, 0), overlap(boxes, a, b, 1)
    return max(CONTACT + 0.6 - max(x, y), 0) - min(x, y)


@njit(cache=True, inline="always")
def _inland(boxes: np.ndarray, block: int, root: int) -> float:
    east, north = boxes[root, 2] - boxes[block, 2], boxes[root, 3] - boxes[block, 3]
    return min(boxes[block, 0], boxes[block, 1], east, north)


@njit(cache=True)
def _cost(blocks: Blocks, boxes: np.ndarray, pairs: np.ndarray, count: int, leaves: int, root: int) -> float:
    cost, inland = 0.0, np.inf
    for row in range(len(pairs)):
        distance = np.inf
        for a in range(pairs[row, 0], pairs[row, 1]):
            for b in range(pairs[row, 2], pairs[row, 3]):
                distance = min(distance, _apart(boxes, a, b))
        cost += (distance > 0) + 0.3 * distance
    for block in range(leaves):
        x, y = boxes[block, 2] - boxes[block, 0], boxes[block, 3] - boxes[block, 1]
        width, length = min(x, y), max(x, y)
        if block >= count:
            cost += max(4.5 - width, 0) + _inland(boxes, block, root)
            continue
        longest = 1.2 * max(blocks.size[block, 1], blocks.size[block, 0])
        cost += max(blocks.least[block] - width, 0) + 0.5 * max(width - blocks.most[block], 0)
        cost += 0.3 * max(length - longest, 0)
        inland = min(inland, _inland(boxes, block, root))
        for notch in range(count, leaves):
            inland = min(inland, _apart(boxes, block, notch))
        room = blocks.room[block]
        if block + 1 == count or blocks.room[block + 1] != room:
            # A room whose balcony is added afterwards needs an outer wall too.
            needed = blocks.needs_light[room] or blocks.needs_ground[room]
            for later in range(count, len(blocks.room)):
                needed |= blocks.linked[room, blocks.room[later]]
            cost += needed * ((inland > 0) + 0.2 * inland)
            inland = np.inf
    return cost
