"""A run on disk: its checkpoint, and the weights that `generate` takes."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import save as serialise
from torch import Tensor

from model_server.diffusion import migration
from model_server.diffusion.tokens import KINDS
from model_server.diffusion.weights import FORMAT, load_state, read_tensors, save_weights
from model_server.errors import BadInput
from model_server.files import replacing
from model_server.training.trainer import Trainer

CHECKPOINT, WEIGHTS = "checkpoint.safetensors", "weights.safetensors"


@dataclass(frozen=True)
class Provenance:
    """What a run learns from."""

    start: str | None = None  # the hash of the weights that it started from
    starts_from_shipped: bool = False  # these change with an upgrade, which does not make it another run
    own_plans: str | None = None  # a hash of the user's plans
    corpus: str = ""  # the synthesiser's version, and the number of its plans
    graphs: str | None = None  # as `record_graphs` gives them


def save(trainer: Trainer, folder: Path, provenance: Provenance) -> None:
    """Write the checkpoint, and the averaged weights."""
    tensors = torch.nn.ModuleDict(trainer.networks).state_dict()
    for which, optimiser in enumerate(trainer.optimisers):
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser.{which}.{index}.{name}": value for name, value in state.items()}
    metadata = {
        "format": str(FORMAT),
        "kinds": json.dumps(list(KINDS)),
        "step": str(trainer.step),
        "run": json.dumps(_settings(trainer, provenance)),
        "corpus": provenance.corpus,
    }
    training = asdict(trainer.recipe) | {
        "step": trainer.step,
        "plans": len(trainer.batches.examples),
        "from": provenance.start,
    }
    if provenance.graphs:
        training["graphs"] = provenance.graphs
    with replacing(folder / CHECKPOINT) as scratch:
        scratch.write_bytes(serialise(tensors, metadata))
    save_weights(trainer.ema, folder / WEIGHTS, training)


def resume(trainer: Trainer, folder: Path, provenance: Provenance) -> None:
    """Continue from the folder's checkpoint, if it has one. It may be for fewer steps, and on a smaller corpus."""
    path = folder / CHECKPOINT
    if not path.exists():
        if (folder / WEIGHTS).exists():
            raise BadInput(f"{folder} holds weights that this run would replace. Choose another --out.")
        return
    try:
        tensors, metadata = read_tensors(path)
        step, version = int(metadata["step"]), int(metadata.get("format", 1))
        if version > FORMAT:
            raise BadInput(f"{path} is from a newer HouseDiffusion. Upgrade it.")
        _refuse_another_run(trainer, folder, provenance, json.loads(metadata["run"]))
        if step >= trainer.recipe.steps and metadata.get("corpus") != provenance.corpus:
            raise BadInput(
                f"{folder} holds a run that finished after {step} steps, on other plans. "
                "Raise --steps to go on with these, or choose another --out."
            )
        kinds = json.loads(metadata["kinds"]) if version > 1 else migration.FORMAT_1_KINDS
        _restore(trainer, tensors, version, kinds)
    except (SafetensorError, KeyError, ValueError, IndexError, RuntimeError) as error:
        raise BadInput(f"{path} is damaged. Move it away to start again.") from error
    trainer.step = step


def _settings(trainer: Trainer, provenance: Provenance) -> dict[str, Any]:
    """What a resumed run must share with its checkpoint, as JSON gives it back."""
    settings = asdict(trainer.network.config) | asdict(trainer.recipe)
    settings |= {"steps": 0, "from": provenance.start, "data": provenance.own_plans}
    return json.loads(json.dumps(settings))


def _refuse_another_run(trainer: Trainer, folder: Path, provenance: Provenance, stored: dict[str, Any]) -> None:
    settings = _settings(trainer, provenance)
    if provenance.starts_from_shipped and stored["from"]:
        del settings["from"]
    different = [name for name, value in settings.items() if stored.get(name, value) != value]
    if "data" in different:
        raise BadInput(f"{folder} holds a run on other --data. Choose another --out.")
    if different:
        were = ", ".join(f"{name} was {stored[name]}" for name in different)
        raise BadInput(f"{folder} holds a run with other settings: {were}. Use those, or another --out.")


def _restore(trainer: Trainer, tensors: dict[str, Tensor], version: int, kinds: Sequence[str]) -> None:
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        group, name = key.split(".", 1)
        groups[group][name] = tensor
    table = trainer.network.corner_counts.table.clone()  # the corpus may have grown
    for name, network in trainer.networks.items():
        load_state(network, groups["average" if version == 1 and name == "ema" else name], version, kinds)
        network.corner_counts.table.copy_(table)

    states = [optimiser.state_dict() for optimiser in trainer.optimisers]
    for key, tensor in groups["optimiser"].items():
        which, index, field = key.split(".")
        state = states[int(which)]
        names = state["param_groups"][0]["param_names"]
        stored_names = [name for name in names if version > 1 or not migration.is_new_in_format_2(name)]
        name = stored_names[int(index)]
        state["state"].setdefault(names.index(name), {})[field] = migration.fitted(name, tensor, version, kinds)
    for optimiser, state in zip(trainer.optimisers, states, strict=True):
        optimiser.load_state_dict(state)
