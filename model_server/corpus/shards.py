"""A corpus on disk: shards of plans, each plan drawn from the seed that is its number."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from model_server.files import replacing
from model_server.floorplan.layout import Conditioning, Layout, Link
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.parallel import spread

SHARD_PLANS = 2000
TYPE_NAMES = list(ROOM_TYPES)
LINK_KINDS = ("door", "open")

Example = tuple[Conditioning, Layout, np.ndarray]  # the last is the outline


def shard_paths(folder: Path, plans: int) -> dict[Path, range]:
    ranges = [range(start, min(start + SHARD_PLANS, plans)) for start in range(0, plans, SHARD_PLANS)]
    return {folder / f"plans-{seeds.start}-{seeds.stop}.safetensors": seeds for seeds in ranges}


def synthesise_missing(shards: dict[Path, range]) -> Iterator[int]:
    """Write the shards that do not exist yet, yielding the size of each shard as it is ready."""
    missing = {path: seeds for path, seeds in shards.items() if not path.exists()}
    yield sum(len(seeds) for path, seeds in shards.items() if path not in missing)
    yield from spread(_synthesise_shard, missing.items())


def _synthesise_shard(shard: tuple[Path, range]) -> int:
    from model_server.corpus.synthesis import synthesise  # training on a finished corpus needs no numba or shapely

    path, seeds = shard
    write_shard(path, [synthesise(seed) for seed in seeds])
    return len(seeds)


def write_shard(path: Path, examples: list[Example]) -> None:
    conditionings, layouts, outlines = zip(*examples, strict=True)
    loops = [loop for layout, outline in zip(layouts, outlines, strict=True) for loop in (*layout.rooms, outline)]
    links = [(a, b, LINK_KINDS.index(kind)) for conditioning in conditionings for a, b, kind in conditioning.links]
    arrays = {
        "sizes": np.array(
            [(len(conditioning.types), len(conditioning.links)) for conditioning in conditionings], np.int16
        ),
        "types": np.array(
            [TYPE_NAMES.index(name) for conditioning in conditionings for name in conditioning.types], np.int8
        ),
        "links": np.array(links, np.int16).reshape(-1, 3),
        "corner_counts": np.array([len(loop) for loop in loops], np.int16),
        "corners": np.concatenate(loops).astype(np.float32),
        "doors": np.concatenate([layout.doors for layout in layouts]).astype(np.float32),
    }
    with replacing(path) as scratch:
        save_file(arrays, scratch)


def read_shard(path: Path) -> Iterator[Example]:
    arrays = load_file(path)
    loops = iter(np.split(arrays["corners"], np.cumsum(arrays["corner_counts"], dtype=int)))
    types = (TYPE_NAMES[number] for number in arrays["types"].tolist())
    links = (Link(a, b, LINK_KINDS[kind]) for a, b, kind in arrays["links"].tolist())
    doors = np.split(arrays["doors"], np.cumsum(arrays["sizes"][:, 1], dtype=int))
    for (room_count, link_count), segments in zip(arrays["sizes"].tolist(), doors, strict=False):
        conditioning = Conditioning([next(types) for _ in range(room_count)], [next(links) for _ in range(link_count)])
        yield conditioning, Layout([next(loops) for _ in range(room_count)], segments), next(loops)
