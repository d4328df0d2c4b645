"""The training loop. A step depends only on the seed, its number and the checkpoint, so resuming is exact."""

import copy
import itertools
import os
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from model_server.corpus.examples import Example
from model_server.diffusion.config import Config
from model_server.diffusion.devices import has_bfloat16
from model_server.diffusion.network import Denoiser
from model_server.training.batches import Batch, Batches
from model_server.training.muon import Muon
from model_server.training.objective import draw_noise, losses
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import Recipe

EMA_DECAY = 0.995
EMA_WARM_UP = 20  # early on, the average spans this fraction of the steps so far: one part in so many
NOISE_STREAM = 1  # keeps the noise apart from the batch's own random numbers
MOST_WORKERS = 12
BLOCK_MATRICES = ("qkv.weight", "proj.weight", "fc1.weight", "fc2.weight")


class Trainer:
    def __init__(
        self, examples: Sequence[Example], config: Config, recipe: Recipe, group: ProcessGroup, compiled: bool = False
    ) -> None:
        self.recipe, self.group = recipe, group
        self.step = 0
        self.bfloat16 = recipe.bfloat16 and has_bfloat16(group.device)
        self.batches = Batches(examples, recipe, config, group.size)
        torch.manual_seed(recipe.seed)
        self.network = Denoiser(config).to(group.device)
        self.network.corner_counts.table.copy_(self.batches.corner_table())
        self.ema = copy.deepcopy(self.network).requires_grad_(False)
        self.learners = [self.network]
        self.optimisers = self._optimisers_for(self.network)
        self.rate_factors = [1.0] * len(self.optimisers)
        if compiled:
            self.network.compile_parts()

    @property
    def networks(self) -> dict[str, Denoiser]:
        """Those that a checkpoint holds."""
        return {"network": self.network, "ema": self.ema}

    def start_from(self, trained: Denoiser) -> None:
        """Take over trained weights. Their table of corner counts weighs as much as one room of each kind."""
        table = trained.corner_counts.table
        known = table / table.sum((1, 2), keepdim=True).clamp(min=1)
        state = trained.state_dict() | {"corner_counts.table": known + self.network.corner_counts.table.cpu()}
        for network in self.networks.values():
            network.load_state_dict({name: state[name] for name in network.state_dict()})

    def run(self) -> Iterator[Tensor]:
        """Take the steps that are left, and yield the error of each. Beside a GPU, spare cores prepare the batches."""
        on_cuda = self.group.device.type == "cuda"
        workers = min((os.cpu_count() or 1) // self.group.size - 1, MOST_WORKERS) if on_cuda else 0
        steps = range(self.step, self.recipe.steps)
        for batch in DataLoader(self.batches, None, sampler=steps, num_workers=max(workers, 0), pin_memory=on_cuda):
            yield self._advance(batch.to(self.group.device))

    def losses(self, batch: Batch, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """What this process adds to the loss, and to the error that is shown."""
        batch = batch._replace(tokens=batch.tokens.repeated(self.recipe.noisings))
        angle, noise = draw_noise(batch.tokens, self.network.config, generator)
        return losses(self.network, batch, angle, noise, slice(self.group.rank, None, self.group.size))

    def _optimisers_for(self, network: Denoiser) -> list[torch.optim.Optimizer]:
        recipe, named = self.recipe, list(network.named_parameters())
        matrices = [(name, parameter) for name, parameter in named if name.endswith(BLOCK_MATRICES)]
        others = [(name, parameter) for name, parameter in named if not name.endswith(BLOCK_MATRICES)]
        return [
            Muon(matrices, recipe.rate, recipe.weight_decay, torch.bfloat16 if self.bfloat16 else torch.float32)
            if recipe.optimiser == "muon"
            else torch.optim.AdamW(matrices, recipe.rate, weight_decay=recipe.weight_decay, fused=True),
            torch.optim.AdamW(others, recipe.rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
        ]

    def _advance(self, batch: Batch) -> Tensor:
        device = self.group.device
        seed = np.random.default_rng([self.recipe.seed, self.step, NOISE_STREAM]).integers(2**62)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bfloat16):
            loss, error = self.losses(batch, torch.Generator(device).manual_seed(int(seed)))
        loss.backward()
        parameters = [list(network.parameters()) for network in self.learners]
        error = self.group.add_up(list(itertools.chain(*parameters)), error)
        for own in parameters:
            torch.nn.utils.clip_grad_norm_(own, 1.0)
        for optimiser, factor in zip(self.optimisers, self.rate_factors, strict=True):
            optimiser.param_groups[0]["lr"] = factor * self.recipe.rate_at(self.step)
            optimiser.step()
            optimiser.zero_grad()
        self.step += 1
        with torch.no_grad():
            share = max(1 - EMA_DECAY, min(EMA_WARM_UP / self.step, 1))
            torch._foreach_lerp_([*self.ema.parameters()], [*parameters[0]], share)
        return error
