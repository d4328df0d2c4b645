"""The training loop. A step depends only on the seed, its number and the checkpoint, so resuming is exact."""

import copy
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from model_server.corpus.shards import Example
from model_server.diffusion.config import Config
from model_server.diffusion.devices import has_bfloat16
from model_server.diffusion.network import Denoiser
from model_server.diffusion.weights import save_weights
from model_server.errors import BadInput
from model_server.files import replacing
from model_server.training.batches import Batches
from model_server.training.objective import draw_noise, losses
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import Recipe

AVERAGING = 0.995


class Trainer:
    def __init__(
        self, examples: Sequence[Example], config: Config, recipe: Recipe, group: ProcessGroup, compiled: bool = False
    ) -> None:
        self.recipe, self.group, self.step = recipe, group, 0
        self.origin: str | None = None  # the hash of the weights that the run started from
        self.batches = Batches(examples, recipe)
        torch.manual_seed(recipe.seed)
        self.network = Denoiser(config).to(group.device)
        self.network.corner_odds.copy_(self.batches.corner_odds())
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        matrices: list[torch.Tensor] = []
        others: list[torch.Tensor] = []
        for name, parameter in self.network.named_parameters():
            in_block = name.endswith(("qkv.weight", "merge.weight", "up.weight", "down.weight"))
            (matrices if in_block else others).append(parameter)
        self.optimisers = [
            torch.optim.Muon(matrices, recipe.rate, recipe.weight_decay, adjust_lr_fn="match_rms_adamw")
            if recipe.optimiser == "muon"
            else torch.optim.AdamW(matrices, recipe.rate, weight_decay=recipe.weight_decay, fused=True),
            torch.optim.AdamW(others, recipe.rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
        ]
        if compiled:
            self.network.compile_parts()

    def start_from(self, trained: Denoiser, origin: str) -> None:
        """Take over trained weights. Their corner counts weigh as much as one room of each kind."""
        known = trained.corner_odds / trained.corner_odds.sum((1, 2), keepdim=True).clamp(min=1)
        state = trained.state_dict() | {"corner_odds": known + self.network.corner_odds.cpu()}
        self.network.load_state_dict(state)
        self.average.load_state_dict(state)
        self.origin = origin

    def advance(self) -> float:
        """Take one step, and return its error."""
        rng = np.random.default_rng([self.recipe.seed, self.step])
        device, rank, size, _ = self.group
        large = self.recipe.large_from is not None and self.step >= self.recipe.large_from
        tokens, generator = self.batches.draw(rng, size, large), torch.Generator()
        angle, noise = draw_noise(
            tokens, self.network.config.schedule, large, generator.manual_seed(int(rng.integers(2**62)))
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=self.recipe.bfloat16 and has_bfloat16(device)):
            loss, error = losses(
                self.network, tokens.to(device), angle.to(device), noise.to(device), slice(rank, None, size)
            )
        loss.backward()
        error = self.group.add_up(list(self.network.parameters()), error)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self.recipe.rate_at(self.step)
            optimiser.step()
            optimiser.zero_grad()
        self.step += 1
        with torch.no_grad():
            for averaged, parameter in zip(self.average.parameters(), self.network.parameters(), strict=True):
                averaged.lerp_(parameter, max(1 - AVERAGING, min(20 / self.step, 1)))
        return error.item()

    def save(self, folder: Path) -> None:
        """Write the checkpoint, and the averaged weights for `generate`."""
        tensors = self._networks().state_dict()
        for which, optimiser in enumerate(self.optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"optimiser.{which}.{index}.{name}": value for name, value in state.items()}
        with replacing(folder / "checkpoint.safetensors") as scratch:
            save_file(tensors, scratch, {"step": str(self.step), "run": self._identity()})
        training = {**asdict(self.recipe), "step": self.step, "plans": len(self.batches.examples), "from": self.origin}
        save_weights(self.average, folder / "weights.safetensors", training)

    def resume(self, folder: Path) -> None:
        """Continue from the folder's checkpoint, if it has one."""
        path = folder / "checkpoint.safetensors"
        if not path.exists():
            return
        try:
            with safe_open(path, "pt") as file:
                metadata, tensors = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            raise BadInput(f"{path} is damaged. Move it away to start again.") from error
        if not json.loads(metadata["run"]).items() <= json.loads(self._identity()).items():
            raise BadInput(
                f"{folder} holds a run with other settings: {metadata['run']}. Use those, or another folder."
            )
        states = [optimiser.state_dict() for optimiser in self.optimisers]
        for key in [key for key in tensors if key.startswith("optimiser.")]:
            _, which, index, name = key.split(".")
            states[int(which)]["state"].setdefault(int(index), {})[name] = tensors.pop(key)
        for optimiser, state in zip(self.optimisers, states, strict=True):
            optimiser.load_state_dict(state)
        # The corpus may have grown, so its corner counts replace the checkpoint's.
        counts = {name: self.network.corner_odds for name in tensors if name.endswith("corner_odds")}
        self._networks().load_state_dict(tensors | counts)
        self.step = int(metadata["step"])

    def _networks(self) -> torch.nn.Module:
        return torch.nn.ModuleDict({"network": self.network, "average": self.average})

    def _identity(self) -> str:
        """What a resumed run must share with its checkpoint. It may be longer, and on a larger corpus."""
        return json.dumps(asdict(self.network.config) | asdict(replace(self.recipe, steps=0)) | {"from": self.origin})
