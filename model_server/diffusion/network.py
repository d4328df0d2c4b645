"""The denoiser: a transformer over corner loops, with a continuous and a discrete branch.

The continuous branch is a row of stages. Each looks at the drawing that the one before it proposed, and proposes a
better one. The discrete branch is one more stage, which picks a lattice point for each corner.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from model_server.diffusion import features
from model_server.diffusion import tokens as tk
from model_server.diffusion.schedule import clean_from
from model_server.diffusion.tokens import SLOTS, UNIT, Tokens, take
from model_server.floorplan.layout import LATTICE

CELL = LATTICE / UNIT
REACH = 2  # the discrete branch may move a coordinate this many cells either way
LEVEL_WIDTH = 48


@dataclass(frozen=True)
class Config:
    width: int = 160
    stages: tuple[int, ...] = (2, 2, 2, 2)  # blocks in each
    heads: tuple[int, int, int] = (1, 2, 2)  # within a loop, along connections, across the plan
    expansion: int = 3
    pair_width: int = 16


SIZES = {"standard": Config(), "tiny": Config(width=24, stages=(1, 1), heads=(1, 1, 1), pair_width=4)}


class Context(NamedTuple):
    """What stays the same while a batch is denoised."""

    tokens: Tokens
    embedded: Tensor  # [B, T, width]
    masks: Tensor  # [B, heads, T, T], added to attention
    relations: Tensor  # [pair_width, B, T, T]

    def first(self, plans: int) -> "Context":
        return Context(self.tokens.first(plans), self.embedded[:plans], self.masks[:plans], self.relations[:, :plans])


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width, self.heads = config.width, sum(config.heads)
        self.modulation = _zeroed(nn.Linear(LEVEL_WIDTH, 2 * width))
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.merge = _zeroed(nn.Linear(width, width, bias=False))
        self.up = nn.Linear(width, config.expansion * width)
        self.down = _zeroed(nn.Linear(config.expansion * width, width, bias=False))

    def forward(self, hidden: Tensor, level: Tensor, bias: Tensor) -> Tensor:
        gains = (1 + self.modulation(level)).chunk(2, -1)
        q, k, v = self.qkv(_norm(hidden) * gains[0]).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(q, k, v, bias)
        hidden = hidden + self.merge(attended.transpose(1, 2).flatten(2))
        return hidden + self.down(functional.silu(self.up(_norm(hidden) * gains[1])))


class Stage(nn.Module):
    def __init__(self, config: Config, blocks: int, outputs: int, close_up: bool) -> None:
        super().__init__()
        self.close_up, self.heads = close_up, sum(config.heads)
        self.pairs = nn.Linear(features.PAIR_FEATURES, config.pair_width, bias=False)
        self.survey = features.survey
        self.bias = nn.Linear(config.pair_width, self.heads * blocks, bias=False)
        seen = features.SHAPE_FEATURES + self.close_up * features.WALL_FEATURES + 2 * SLOTS + config.pair_width
        self.look = nn.Linear(seen, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(blocks))
        self.gain = _zeroed(nn.Linear(LEVEL_WIDTH, config.width))
        self.head = _zeroed(nn.Linear(config.width, 2 * SLOTS * outputs))

    def forward(
        self, hidden: Tensor, drawing: Tensor, error: Tensor, level: Tensor, context: Context
    ) -> tuple[Tensor, Tensor]:
        """`drawing` and `error` are [B, C, 2]. Returns the hidden state, and [B, C, 2, outputs]."""
        seen, meetings = self.survey(drawing, context.tokens, self.close_up)
        pairs = (_across(self.pairs, meetings) + context.relations).relu_()  # [pair_width, B, T, T]
        around = pairs.sum(3).permute(1, 2, 0).float().log1p()
        hidden = hidden + self.look(torch.cat([seen, error.view(*hidden.shape[:2], -1), around], -1))
        biases = _across(self.bias, pairs).transpose(0, 1).split(self.heads, 1)
        for block, bias in zip(self.blocks, biases, strict=True):
            hidden = block(hidden, level, (bias + context.masks).contiguous())
        output = self.head(_norm(hidden) * (1 + self.gain(level)))
        return hidden, output.float().view(*drawing.shape, -1)


class Denoiser(nn.Module):
    corner_odds: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.labels = nn.ModuleList(nn.Embedding(size, config.width) for size in tk.LABEL_SIZES)
        self.relations = nn.Linear(tk.PADDING + 1, config.pair_width, bias=False)
        self.hints = nn.Linear(tk.HINTS, config.width)
        self.level = nn.Sequential(
            nn.Linear(16, LEVEL_WIDTH), nn.SiLU(), nn.Linear(LEVEL_WIDTH, LEVEL_WIDTH), nn.SiLU()
        )
        self.level_token = nn.Linear(LEVEL_WIDTH, config.width)
        self.continuous = nn.ModuleList(Stage(config, blocks, 1, k > 0) for k, blocks in enumerate(config.stages))
        self.discrete = Stage(config, 1, 2 * REACH + 1, True)
        for table in self.labels.parameters():
            nn.init.normal_(table, std=0.3)
        # How often the corpus has a room of each type and number of doors with each number of corners.
        kinds, corners, _, doors = tk.LABEL_SIZES
        self.register_buffer("corner_odds", torch.zeros(kinds, doors, corners))

    def context(self, tokens: Tokens) -> Context:
        embedded = self.hints(tokens.hints) + sum(table(tokens.labels[..., k]) for k, table in enumerate(self.labels))
        relations = tokens.relations
        within, along, across = relations <= tk.SAME_LOOP, features.linked(relations), relations != tk.PADDING
        scopes = zip((within, along | (relations == tk.SELF), across), self.config.heads, strict=True)
        allowed = torch.stack([scope for scope, heads in scopes for _ in range(heads)], 1)
        kinds = (relations[..., None] == torch.arange(tk.PADDING + 1, device=relations.device)).float()
        pairs = self.relations(kinds).permute(3, 0, 1, 2).contiguous()
        return Context(tokens, embedded, ~allowed * pairs.new_tensor(-1e4), pairs.masked_fill(~across, -1e4))

    def forward(self, noisy: Tensor, angle: Tensor, context: Context) -> tuple[list[Tensor], Tensor]:
        """Each stage's estimate of the clean corners, and the hidden state. `angle` is [B, 1, 1]."""
        tokens, level = context.tokens, self._level(angle)
        hidden = context.embedded + self.level_token(level)
        drawing = torch.where(tokens.fixed[..., None], tokens.corners, noisy)
        velocity, estimates = torch.zeros_like(noisy), []
        for stage in self.continuous:
            hidden, change = stage(hidden, drawing.detach(), velocity.detach(), level, context)
            velocity = velocity + take(change[..., 0], tokens.source) * ~tokens.fixed[..., None]
            drawing = torch.where(tokens.fixed[..., None], tokens.corners, clean_from(noisy, velocity, angle))
            estimates.append(drawing)
        return estimates, hidden

    def lattice_logits(self, estimate: Tensor, hidden: Tensor, angle: Tensor, context: Context) -> Tensor:
        """[B, C, 2, 2 REACH + 1]: the odds of the lattice lines around each coordinate's nearest."""
        nearest = (estimate / CELL).round()
        return self.discrete(hidden, nearest * CELL, 3 * (estimate / CELL - nearest), self._level(angle), context)[1]

    def compile_parts(self) -> None:
        """Compile the parts that repeat; the whole would take many minutes. Needs a C++ compiler on the CPU."""
        survey = torch.compile(features.survey)
        for part in self.continuous.modules():
            if isinstance(part, Stage):
                part.survey = survey
            elif isinstance(part, Block):
                part.compile()

    def _level(self, angle: Tensor) -> Tensor:
        phases = angle.tan().abs().clamp(1e-3, 30).log() * torch.logspace(-0.7, 0.5, 8, device=angle.device)
        return self.level(torch.cat([phases.sin(), phases.cos()], -1))


def _across(layer: nn.Linear, channels: Tensor) -> Tensor:
    """A linear layer over the first dimension, which leaves the long ones innermost."""
    return (layer.weight @ channels.flatten(1)).view(-1, *channels.shape[1:])


def _norm(hidden: Tensor) -> Tensor:
    return functional.layer_norm(hidden, hidden.shape[-1:])


def _zeroed(layer: nn.Linear) -> nn.Linear:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer
