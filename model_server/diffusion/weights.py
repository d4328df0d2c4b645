"""Weights files: one safetensors file whose metadata says what network it is and how it was trained."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from model_server.diffusion import migration
from model_server.diffusion.config import Config
from model_server.diffusion.network import Denoiser
from model_server.diffusion.tokens import KINDS
from model_server.errors import BadInput
from model_server.files import replacing

FORMAT = 2
_LENGTH_BYTES = 8  # a safetensors file begins with the length of its header


def save_weights(network: Denoiser, path: Path, training: dict[str, Any]) -> None:
    """What was learnt is stored in 16 bits."""
    tensors = network.state_dict() | {name: learnt.detach().half() for name, learnt in network.named_parameters()}
    description = {"format": FORMAT, "config": asdict(network.config), "kinds": list(KINDS), "training": training}
    with replacing(path) as scratch:
        scratch.write_bytes(save(tensors, {"housediffusion": json.dumps(description)}))


def load_weights(path: Path) -> tuple[Denoiser, dict[str, Any]]:
    """The network, and how it was trained."""
    try:
        tensors, metadata = read_tensors(path)
        description = json.loads(metadata["housediffusion"])
        version, config = description["format"], description["config"]
        if version > FORMAT:
            raise BadInput(f"{path}: these weights are from a newer HouseDiffusion. Upgrade it.")
        network = Denoiser(Config.of(migration.config_of_format_1(config) if version == 1 else config))
        load_state(network, tensors, version, description.get("kinds", migration.FORMAT_1_KINDS))
    except OSError as error:
        raise BadInput(f"{path}: the weights cannot be read. Check the path, or reinstall HouseDiffusion.") from error
    except (SafetensorError, KeyError, TypeError, ValueError, IndexError, RuntimeError) as error:
        raise BadInput(f"{path}: this is not a HouseDiffusion weights file, or it is damaged.") from error
    return network.eval(), description["training"]


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """A safetensors file's tensors and metadata. It is not memory-mapped: Windows could then not replace it."""
    content = path.read_bytes()
    tensors = load(content)
    length = int.from_bytes(content[:_LENGTH_BYTES], "little")
    return tensors, json.loads(content[_LENGTH_BYTES : _LENGTH_BYTES + length]).get("__metadata__", {})


def load_state(network: Denoiser, tensors: Mapping[str, Tensor], version: int, kinds: Sequence[str]) -> None:
    """Give a network the tensors of a file of that format and vocabulary."""
    state = {}
    if version == 1:
        state = {name: tensor for name, tensor in network.state_dict().items() if migration.is_new_in_format_2(name)}
    for stored, tensor in tensors.items():
        name = migration.name_of_format_1(stored) if version == 1 else stored
        state[name] = migration.fitted(name, tensor, version, kinds)
    network.load_state_dict(state)


def fingerprint(path: Path) -> str:
    """A short hash of the file, which plans carry in `source.weights`."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
