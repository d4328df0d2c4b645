"""How many corners each room gets. It is settled before denoising, since it sets the number of tokens."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from model_server.diffusion.layers import zeroed
from model_server.diffusion.tokens import CORNERS, DOORS, KINDS, LABEL_SIZES, SLOTS
from model_server.floorplan.layout import OUTSIDE, Conditioning

WIDTH = 64
FEATURES = 16
NEAR_DOORS = 0.02  # in the table, how much a room with one door more or less counts
COUNTS = np.arange(4, LABEL_SIZES[CORNERS], 2)  # odd counts bring a slanted wall, and come only on request
HUB_DOORS = 3
HUB_SPARE_ODDS, SPARE_ODDS = 0.35, 0.05  # that a room gets a whole token of corners to spare
FOLDED = 0.2  # metres


class CornerCounts(nn.Module):
    """A table of what the corpus has by type and number of doors, refined by what else is known of the room."""

    table: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(LABEL_SIZES[0], LABEL_SIZES[DOORS], LABEL_SIZES[CORNERS]))
        self.kinds = nn.Embedding(LABEL_SIZES[0], WIDTH)
        self.features = nn.Linear(FEATURES, WIDTH)
        self.mlp = nn.Sequential(nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU(), zeroed(nn.Linear(WIDTH, len(COUNTS))))

    def forward(self, rooms: Tensor) -> Tensor:
        """Logits over COUNTS, [rooms, counts], from `room_features`."""
        kinds, doors, features = rooms[:, 0].long(), rooms[:, 1:2], rooms[:, 2:]
        likeness = NEAR_DOORS ** (torch.arange(self.table.shape[1], device=rooms.device) - doors).abs()
        seen = (self.table[kinds, :, COUNTS[0] :: 2] * likeness[..., None]).sum(1)  # [rooms, counts]
        shares = seen / seen.sum(-1, keepdim=True).clamp(min=1e-30)
        prior = (shares + 1e-3 * 0.3 ** torch.arange(len(COUNTS), device=rooms.device)).log()
        return prior + self.mlp(self.kinds(kinds) + self.features(features))

    @torch.no_grad()
    def draw(self, asked: Sequence[Conditioning], generators: Sequence[np.random.Generator]) -> list[list[int]]:
        """A count for each room of each conditioning."""
        rooms = torch.from_numpy(np.concatenate([room_features(conditioning) for conditioning in asked]))
        totals = self(rooms.to(self.table.device)).softmax(-1).cumsum(-1).cpu().numpy()
        each = np.split(totals, np.cumsum([len(conditioning.types) for conditioning in asked])[:-1])
        return [_drawn(*plan) for plan in zip(asked, each, generators, strict=True)]


def _drawn(conditioning: Conditioning, totals: np.ndarray, rng: np.random.Generator) -> list[int]:
    controls = conditioning.controls
    counts = COUNTS[(totals < rng.random((len(totals), 1)) * totals[:, -1:]).sum(1)]
    if controls.angled:  # large rooms with few doors are the likeliest to hold a corner of the house
        appeal = np.array(conditioning.usual_areas()) / (1 + np.array(conditioning.door_counts()))
        appeal *= rng.uniform(0.5, 1, len(counts))
        counts[np.argsort(-appeal)[: 1 + len(counts) // 3]] += 1
    asked = controls.corners | {room: len(loop) for room, loop in controls.locks.items()}
    return [asked.get(room, count) for room, count in enumerate(counts.tolist())]


def with_spare_corners(counts: Sequence[int], conditioning: Conditioning, rng: np.random.Generator) -> list[int]:
    """More corners than rooms may need, so that the network has the last word on their shapes."""
    controls = conditioning.controls
    needed = np.array(counts)
    is_hub = np.array(conditioning.door_counts()) >= HUB_DOORS
    extra_token = rng.random(len(needed)) < np.where(is_hub, HUB_SPARE_ODDS, SPARE_ODDS)
    ample = SLOTS * (-(-needed // SLOTS) + extra_token)
    exact = needed % 2 == 1
    exact[[*controls.corners, *controls.locks]] = True
    return np.where(exact | (ample > COUNTS[-1]), needed, ample).tolist()


def without_spare_corners(loop: np.ndarray) -> np.ndarray:
    """A drawn room without the pairs of corners that were folded into its last."""
    while len(loop) >= 6 and np.ptp(loop[-3:], axis=0).max() < FOLDED:
        loop = loop[:-2]
    return loop


def count_table(rooms: Sequence[tuple[str, int, int]]) -> Tensor:
    """How often each type, number of doors and number of corners occur together."""
    table = np.zeros((LABEL_SIZES[0], LABEL_SIZES[DOORS], LABEL_SIZES[CORNERS]), np.float32)
    places = np.array([(KINDS[name], doors, corners) for name, doors, corners in rooms])
    np.add.at(table, tuple(np.minimum(places, np.array(table.shape) - 1).T), 1)
    return torch.from_numpy(table)


def room_features(conditioning: Conditioning) -> np.ndarray:
    """[rooms, 2 + FEATURES]: each room's kind and number of doors, its size, its neighbours' and the outline's."""
    controls, rooms = conditioning.controls, len(conditioning.types)
    joined = np.zeros((rooms + 1, rooms + 1), np.float32)  # the last is OUTSIDE
    for a, b, _ in conditioning.links:
        joined[a, b] = joined[b, a] = 1
    entered, joined = joined[OUTSIDE, :rooms], joined[:rooms, :rooms]
    doors = joined.sum(1) + entered
    areas = np.array(conditioning.usual_areas())
    sides = np.sqrt(areas)
    sized = np.zeros(rooms)
    sized[list(controls.areas)] = 1
    kinds = np.array([KINDS[name] for name in conditioning.types])
    outline = controls.footprint if controls.footprint is not None else controls.envelope
    outline_corners = controls.envelope_corners or 0 if outline is None else len(outline)
    columns = [
        kinds,
        np.minimum(doors, LABEL_SIZES[DOORS] - 1),
        np.log1p(doors),
        entered,
        sized,
        np.log(sides / 4),
        areas / areas.sum(),
        areas == areas.max(),
        np.log1p(joined @ (doors == 1)),  # neighbours that lead nowhere else
        np.log1p(joined @ (areas < 8)),  # small ones, which are often cut from a corner
        np.log1p(joined @ sides / sides),  # the wall that the neighbours need
        np.log1p(joined @ areas / areas),
        np.log1p(joined @ doors),
        joined @ (kinds == KINDS["corridor"]),
        np.log(rooms / 9),
        controls.footprint is not None,
        outline_corners > 0,
        np.log(max(outline_corners, 4) / 4),
    ]
    table = np.empty((rooms, len(columns)), np.float32)
    for index, column in enumerate(columns):
        table[:, index] = column
    return table
