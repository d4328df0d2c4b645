"""The denoiser: a transformer over corner loops, with a continuous and a discrete branch.

The continuous branch is a row of stages. Each looks at the drawing that the one before it proposed, and proposes a
better one. The discrete branch is one more stage, which picks a lattice point for each corner.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from model_server.diffusion import features
from model_server.diffusion import tokens as tk
from model_server.diffusion.config import Config
from model_server.diffusion.discrete import CODES
from model_server.diffusion.schedule import clean_from, on_canvas
from model_server.diffusion.tokens import SLOTS, Tokens, take

LEVEL_WIDTH = 48
INDICES = 32  # of rooms and of corners, where tokens are single corners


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
        width, self.heads, self.summed = config.width, sum(config.heads), config.summed
        # Attentions that have their own weights and are summed equal one that is as wide as all together.
        inner = width * (sum(map(bool, config.heads)) if config.summed else 1)
        self.modulation = _zeroed(nn.Linear(LEVEL_WIDTH, 2 * width))
        self.qkv = nn.Linear(width, 3 * inner, bias=False)
        self.merge = _zeroed(nn.Linear(inner, width, bias=False))
        self.up = nn.Linear(width, config.expansion * width)
        self.down = _zeroed(nn.Linear(config.expansion * width, width, bias=False))

    def forward(self, hidden: Tensor, level: Tensor, bias: Tensor) -> Tensor:
        gains = (1 + self.modulation(level)).chunk(2, -1)
        q, k, v = self.qkv(_norm(hidden) * gains[0]).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        if hidden.is_cpu and torch.is_inference_mode_enabled():  # the fused kernel is slow on so few tokens
            attended = torch.add(bias, q @ k.mT, alpha=q.shape[-1] ** -0.5).softmax(-1).to(v.dtype) @ v
        else:
            attended = functional.scaled_dot_product_attention(q, k, v, bias.to(q.dtype))
        hidden = hidden + self.merge(attended.transpose(1, 2).flatten(2))
        hidden = _norm(hidden) if self.summed else hidden
        return hidden + self.down(functional.silu(self.up(_norm(hidden) * gains[1])))


class Stage(nn.Module):
    def __init__(self, config: Config, blocks: int, close_up: bool, inputs: int = 1, outputs: int = 1) -> None:
        """`inputs` and `outputs` count the numbers for each coordinate."""
        super().__init__()
        self.config, self.survey, slots = config, features.survey, 1 if config.per_corner else SLOTS
        self.close_up, self.points = close_up and config.wall_features, 9 if config.wall_features else 1
        seen, self.halved = 2 * self.points, False
        if not config.per_corner:
            self.pairs = nn.Linear(features.PAIR_FEATURES, config.pair_width, bias=False)
            self.bias = nn.Linear(config.pair_width, sum(config.heads) * blocks, bias=False)
            seen = features.SHAPE_FEATURES + self.close_up * features.WALL_FEATURES + config.pair_width
        self.look = nn.Linear(seen + 2 * slots * inputs, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(blocks))
        self.gain = _zeroed(nn.Linear(LEVEL_WIDTH, config.width))
        self.head = _zeroed(nn.Linear(config.width, 2 * slots * outputs))

    def forward(
        self, hidden: Tensor, drawing: Tensor, error: Tensor, level: Tensor, context: Context
    ) -> tuple[Tensor, Tensor]:
        """`drawing` and `error` are [B, C, 2]. Returns the hidden state, and [B, C, 2, outputs]."""
        error = error.reshape(*hidden.shape[:2], -1)
        if self.config.per_corner:
            seen = [features.wall_points(drawing, context.tokens, self.points), error]
            masks = [context.masks] * len(self.blocks)
        else:
            shapes, meetings = self.survey(drawing, context.tokens, self.close_up)
            pairs = (_across(self.pairs, meetings) + context.relations).relu_()  # [pair_width, B, T, T]
            seen = [shapes, error, pairs.sum(3).permute(1, 2, 0).float().log1p()]
            biases = _across(self.bias, pairs).transpose(0, 1).chunk(len(self.blocks), 1)
            masks = [(bias + context.masks).contiguous() for bias in biases]
        hidden = hidden + self.look(torch.cat(seen, -1))
        inner, inner_level = self._cast(hidden), self._cast(level)
        for block, mask in zip(self.blocks, masks, strict=True):
            inner = block(inner, inner_level, mask)
        hidden = inner.float()
        output = self.head(_norm(hidden) * (1 + self.gain(level)))
        return hidden, output.float().view(*drawing.shape, -1)

    def _cast(self, values: Tensor) -> Tensor:
        return values.bfloat16() if self.halved else values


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
        self.continuous = nn.ModuleList(Stage(config, blocks, k > 0) for k, blocks in enumerate(config.stages))
        self.code = CODES.get(config.discrete)
        if self.code:
            self.discrete = Stage(config, config.discrete_blocks, True, self.code.inputs, self.code.outputs)
        if config.per_corner:
            self.indices = nn.Embedding(2 * INDICES, config.width)
        for table in self.labels.parameters():
            nn.init.normal_(table, std=0.3)
        # How often the corpus has a room of each type and number of doors with each number of corners.
        kinds, corners, _, doors = tk.LABEL_SIZES
        self.register_buffer("corner_odds", torch.zeros(kinds, doors, corners))

    def context(self, tokens: Tokens) -> Context:
        tables = self.labels[: 1 if self.config.per_corner else None]
        embedded = self.hints(tokens.hints) + sum(table(tokens.labels[..., k]) for k, table in enumerate(tables))
        relations = tokens.relations
        if self.config.per_corner:
            indices, relations = tk.by_corner(tokens, INDICES)
            embedded = embedded.repeat_interleave(SLOTS, 1) + 0.3 * self.indices(indices).sum(-2)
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
        drawing = on_canvas(drawing, angle) if self.config.schedule == "cosine" else drawing
        prediction, estimates = torch.zeros_like(noisy), []
        for stage in self.continuous:
            hidden, change = stage(hidden, drawing.detach(), prediction.detach(), level, context)
            prediction = prediction + take(change[..., 0], tokens.source) * ~tokens.fixed[..., None]
            clean = clean_from(noisy, prediction, angle, self.config.predicts)
            drawing = torch.where(tokens.fixed[..., None], tokens.corners, clean)
            estimates.append(drawing)
        return estimates, hidden

    def discretise(self, estimate: Tensor, hidden: Tensor, angle: Tensor, context: Context) -> Tensor:
        """[B, C, 2, outputs], which `code` turns into corners."""
        assert self.code
        hidden = context.embedded if self.config.per_corner else hidden
        return self.discrete(hidden, *self.code.rounded(estimate), self._level(angle), context)[1]

    def to_bfloat16(self) -> None:
        """For sampling: the blocks, where nearly all the arithmetic is, work in bfloat16. Geometry stays exact."""
        for stage in self.modules():
            if isinstance(stage, Stage):
                stage.blocks.bfloat16()
                stage.halved = True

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
