"""Layout by rows: hotels and offices, with rooms along both sides of a spine of corridors."""

from random import Random

import numpy as np

from model_server.corpus.programmes import Programme
from model_server.floorplan.layout import OUTSIDE


def corridor_building(rng: Random) -> tuple[Programme, np.ndarray, np.ndarray]:
    """A programme, with boxes in lattice cells and the room that each belongs to."""
    plan = Programme(rng)
    hotel, width, depth = plan.chance(0.6), rng.randint(6, 9), rng.randint(18, 26)
    bay, sides = rng.randint(14, 18), (1, -1) if plan.chance(0.85) else (1,)
    boxes: list[tuple[int, int, int, int, int]] = []

    def put(room: int, side: int, left: int, right: int, near: int, far: int) -> None:
        low, high = (width + near, width + far) if side > 0 else (-far, -near)
        boxes.append((room, left, low, right, high))

    corridor = plan.add("entrance")
    plan.join(corridor, OUTSIDE)
    put(corridor, 1, -rng.randint(10, 16), 0, -width - rng.choice((0, 4, 8)), rng.choice((0, 4, 8)))
    start = 0
    for _ in range(plan.count(0, 4, 3, 3, 3)):
        corridor = plan.add("corridor", corridor, 0.3)
        end = start + bay * rng.randint(2, 3)
        put(corridor, 1, start, end, -width, 0)
        for side in sides:
            for left in range(start, end, bay):
                right = left + bay
                if plan.chance(0.14):
                    name = rng.choice(("storage", "storage", "stairs", "utility", "kitchen", "bathroom"))
                    put(plan.add(name, corridor), side, left, right, 0, rng.randint(9, 12))
                elif not hotel:
                    put(plan.add(rng.choice(("study", "study", "room")), corridor), side, left, right, 0, depth - 3)
                else:
                    # Neighbours are mirrored, so that their bathrooms share a wall.
                    bedroom, bath = (
                        plan.add("bedroom", corridor),
                        (left, left + 8) if left // bay % 2 else (right - 8, right),
                    )
                    lobby = (bath[1], right) if bath[0] == left else (left, bath[0])
                    put(plan.add("bathroom", bedroom), side, *bath, 0, 9)
                    put(bedroom, side, *lobby, 0, 9)
                    put(bedroom, side, left, right, 9, depth + 2)
        start = end
    if plan.chance(0.6):
        plan.join(corridor, OUTSIDE)
    table = np.array(boxes)
    return plan, table[:, 1:], table[:, 0]
