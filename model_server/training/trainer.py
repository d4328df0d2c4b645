"""The training loop. A step depends only on the seed, its number and the checkpoint, so resuming is exact."""

import copy
from collections.abc import Sequence

import numpy as np
import torch

from model_server.corpus.examples import Example
from model_server.diffusion.config import Config
from model_server.diffusion.devices import has_bfloat16
from model_server.diffusion.network import Denoiser
from model_server.training.batches import Batches
from model_server.training.muon import Muon
from model_server.training.objective import draw_noise, losses
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import Recipe

EMA_DECAY = 0.995
EMA_WARM_UP = 20  # early on, the average spans this fraction of the steps so far: one part in so many
BLOCK_MATRICES = ("qkv.weight", "proj.weight", "fc1.weight", "fc2.weight")


class Trainer:
    def __init__(
        self, examples: Sequence[Example], config: Config, recipe: Recipe, group: ProcessGroup, compiled: bool = False
    ) -> None:
        self.recipe, self.group = recipe, group
        self.step = 0
        self.bfloat16 = recipe.bfloat16 and has_bfloat16(group.device)
        self.batches = Batches(examples, recipe, config.envelopes)
        torch.manual_seed(recipe.seed)
        self.network = Denoiser(config).to(group.device)
        self.network.corner_counts.table.copy_(self.batches.corner_table())
        self.ema = copy.deepcopy(self.network).requires_grad_(False)
        named = list(self.network.named_parameters())
        matrices = [(name, parameter) for name, parameter in named if name.endswith(BLOCK_MATRICES)]
        others = [(name, parameter) for name, parameter in named if not name.endswith(BLOCK_MATRICES)]
        self.optimisers = [
            Muon(matrices, recipe.rate, recipe.weight_decay, torch.bfloat16 if self.bfloat16 else torch.float32)
            if recipe.optimiser == "muon"
            else torch.optim.AdamW(matrices, recipe.rate, weight_decay=recipe.weight_decay, fused=True),
            torch.optim.AdamW(others, recipe.rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
        ]
        if compiled:
            self.network.compile_parts()

    def start_from(self, trained: Denoiser) -> None:
        """Take over trained weights. Their table of corner counts weighs as much as one room of each kind."""
        table = trained.corner_counts.table
        known = table / table.sum((1, 2), keepdim=True).clamp(min=1)
        state = trained.state_dict() | {"corner_counts.table": known + self.network.corner_counts.table.cpu()}
        self.network.load_state_dict(state)
        self.ema.load_state_dict(state)

    def advance(self) -> float:
        """Take one step, and return its error."""
        rng = np.random.default_rng([self.recipe.seed, self.step])
        device, rank, size, _ = self.group
        batch = self.batches.draw(rng, size)
        generator = torch.Generator().manual_seed(int(rng.integers(2**62)))
        angle, noise = draw_noise(batch.tokens, self.network.config, generator)
        share = slice(rank, None, size)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bfloat16):
            loss, error = losses(self.network, batch.to(device), angle.to(device), noise.to(device), share)
        loss.backward()
        error = self.group.add_up(list(self.network.parameters()), error)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self.recipe.rate_at(self.step)
            optimiser.step()
            optimiser.zero_grad()
        self.step += 1
        self._update_ema()
        return error.item()

    @torch.no_grad()
    def _update_ema(self) -> None:
        share = max(1 - EMA_DECAY, min(EMA_WARM_UP / self.step, 1))
        for averaged, parameter in zip(self.ema.parameters(), self.network.parameters(), strict=True):
            averaged.lerp_(parameter, share)
