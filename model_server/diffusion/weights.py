"""Weights files: one safetensors file whose metadata says what network it is and how it was trained."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from model_server.diffusion.config import Config
from model_server.diffusion.network import Denoiser
from model_server.errors import BadInput
from model_server.files import replacing

FORMAT = 1


def save_weights(network: Denoiser, path: Path, training: dict[str, Any]) -> None:
    description = {"format": FORMAT, "config": asdict(network.config), "training": training}
    with replacing(path) as scratch:
        save_file(network.state_dict(), scratch, {"housediffusion": json.dumps(description)})


def load_weights(path: Path) -> tuple[Denoiser, dict[str, Any]]:
    """The network, and how it was trained."""
    try:
        with safe_open(path, "pt") as file:
            description = json.loads(file.metadata()["housediffusion"])
            if description["format"] > FORMAT:
                raise BadInput(f"{path}: these weights are from a newer HouseDiffusion. Upgrade it.")
            network = Denoiser(Config.of(description["config"]))
            network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    except OSError as error:
        raise BadInput(f"{path}: the weights cannot be read. Check the path, or reinstall HouseDiffusion.") from error
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise BadInput(f"{path}: this is not a HouseDiffusion weights file, or it is damaged.") from error
    return network.eval(), description["training"]


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
