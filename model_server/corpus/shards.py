"""A corpus on disk: shards of plans, each plan drawn from the seed that is its number."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from housediffusion_blender.catalog.room_types import BASES, ROOM_TYPES
from model_server.corpus.examples import Example
from model_server.errors import BadInput, Failure
from model_server.files import replacing
from model_server.floorplan.layout import Conditioning, Layout, Link
from model_server.parallel import spread

SHARD_PLANS = 2000
_SYNTHESISER = ("corpus", "floorplan", "repair")  # the packages whose code decides what plan a seed gives


@cache
def synthesiser_version() -> str:
    """A hash of all that a synthetic plan depends on. It is in each shard's name, so no stale one is ever used."""
    digest = hashlib.sha256(repr([ROOM_TYPES[name] for name in BASES]).encode())
    for package in _SYNTHESISER:
        for source in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
            digest.update(source.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:8]


def shard_paths(folder: Path, plans: int) -> dict[Path, range]:
    """The shards of a corpus of so many plans, and the seeds of each."""
    ranges = [range(start, min(start + SHARD_PLANS, plans)) for start in range(0, plans, SHARD_PLANS)]
    return {
        folder / f"corpus-{synthesiser_version()}-{seeds.start}-{seeds.stop}.safetensors": seeds for seeds in ranges
    }


def stored_shards(folder: Path) -> list[Path]:
    """Those that a folder holds, from any version of the synthesiser."""
    return sorted(folder.glob("corpus-*.safetensors"))


def require_synthesiser() -> None:
    """Say what to install, if plans cannot be synthesised here."""
    if not find_spec("numba"):
        raise Failure("Making synthetic plans needs the train extra. In a checkout, run: pip install '.[train]'")


def synthesise_missing(shards: dict[Path, range]) -> Iterator[int]:
    """Write the shards that do not exist yet, yielding the size of each shard as it is ready."""
    missing = {path: seeds for path, seeds in shards.items() if not path.exists()}
    yield sum(len(seeds) for path, seeds in shards.items() if path not in missing)
    if missing:
        require_synthesiser()
        yield from spread(_synthesise_shard, missing.items())


def _synthesise_shard(shard: tuple[Path, range]) -> int:
    from model_server.corpus.synthesis import synthesise  # training on a finished corpus needs no numba

    path, seeds = shard
    write_shard(path, [synthesise(seed) for seed in seeds])
    return len(seeds)


def write_shard(path: Path, examples: Sequence[Example]) -> None:
    """Types and kinds of door are stored as numbers, with the vocabulary that names them."""
    conditionings = [example.conditioning for example in examples]
    types = [name for conditioning in conditionings for name in conditioning.types]
    links = [link for conditioning in conditionings for link in conditioning.links]
    vocabulary = sorted({*types, *(link.kind for link in links)})
    number = {word: index for index, word in enumerate(vocabulary)}
    loops = [
        loop
        for _, layout, outline in examples
        for loop in (*layout.rooms, outline if layout.envelope is None else layout.envelope, outline)
    ]
    arrays = {
        "vocabulary": np.frombuffer(json.dumps(vocabulary).encode(), np.uint8),
        "sizes": np.array([(len(one.types), len(one.links)) for one in conditionings], np.int16),
        "types": np.array([number[name] for name in types], np.int8),
        "links": np.array([(a, b, number[kind]) for a, b, kind in links], np.int16).reshape(-1, 3),
        "corner_counts": np.array([len(loop) for loop in loops], np.int16),
        "corners": np.concatenate(loops).astype(np.float32),
        "doors": np.concatenate([example.layout.doors for example in examples]).astype(np.float32),
    }
    with replacing(path) as scratch:
        scratch.write_bytes(save(arrays))


def read_shard(path: Path) -> Iterator[Example]:
    try:
        arrays = load(path.read_bytes())
    except SafetensorError as error:
        raise BadInput(f"{path} is damaged. Delete it, and it will be made again.") from error
    vocabulary = json.loads(arrays["vocabulary"].tobytes())
    loops = iter(np.split(arrays["corners"], np.cumsum(arrays["corner_counts"], dtype=int)))
    types = (vocabulary[number] for number in arrays["types"].tolist())
    links = (Link(a, b, vocabulary[kind]) for a, b, kind in arrays["links"].tolist())
    doors = np.split(arrays["doors"], np.cumsum(arrays["sizes"][:, 1], dtype=int))
    for (room_count, link_count), segments in zip(arrays["sizes"].tolist(), doors, strict=False):
        conditioning = Conditioning([next(types) for _ in range(room_count)], [next(links) for _ in range(link_count)])
        *rooms, envelope, outline = (next(loops) for _ in range(room_count + 2))
        yield Example(conditioning, Layout(rooms, segments, envelope), outline)
