"""The denoiser's parts: a transformer block, and a stage of such blocks that looks at a drawing."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from model_server.diffusion import features
from model_server.diffusion.config import Config
from model_server.diffusion.tokens import SLOTS, Tokens

LEVEL_WIDTH = 48  # of the noise level's embedding
WALL_POINTS = 9


class Context(NamedTuple):
    """What stays the same while a batch is denoised."""

    tokens: Tokens
    embedded: Tensor  # [B, T, width]
    masks: Tensor  # [B, heads, T, T], added to attention
    relations: Tensor  # [pair_width, B, T, T]
    scale: Tensor | None  # [B, 1, 1], if any plan is larger than a home
    same_loop: Tensor | None  # [B, T, T], if any area is asked for

    def first(self, plans: int) -> "Context":
        """The context of the batch's first plans."""
        scale, same_loop = (None if part is None else part[:plans] for part in (self.scale, self.same_loop))
        tokens = self.tokens.select(slice(plans))
        return Context(tokens, self.embedded[:plans], self.masks[:plans], self.relations[:, :plans], scale, same_loop)


class Block(nn.Module):
    """Attention and an MLP, each behind a norm whose gain follows the noise level."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.heads = sum(config.heads)
        self.summed = config.summed
        # Attentions that have their own weights and are summed equal one that is as wide as all together.
        inner = width * (sum(map(bool, config.heads)) if config.summed else 1)
        self.modulation = zeroed(nn.Linear(LEVEL_WIDTH, 2 * width))
        self.qkv = nn.Linear(width, 3 * inner, bias=False)
        self.proj = zeroed(nn.Linear(inner, width, bias=False))
        self.fc1 = nn.Linear(width, config.expansion * width)
        self.fc2 = zeroed(nn.Linear(config.expansion * width, width, bias=False))

    def forward(self, hidden: Tensor, level: Tensor, bias: Tensor) -> Tensor:
        attention_gain, mlp_gain = (1 + self.modulation(level)).chunk(2, -1)  # [B, 1, width] each
        qkv = self.qkv(_norm(hidden) * attention_gain)  # [B, T, 3 inner]
        q, k, v = qkv.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)  # [B, heads, T, inner / heads] each
        if hidden.is_cpu and not torch.is_grad_enabled():  # the fused kernel is slow on so few tokens
            scores = torch.add(bias, q @ k.mT, alpha=q.shape[-1] ** -0.5)  # [B, heads, T, T]
            attended = scores.softmax(-1).to(v.dtype) @ v
        else:
            attended = functional.scaled_dot_product_attention(q, k, v, bias.to(q.dtype))
        hidden = hidden + self.proj(attended.transpose(1, 2).flatten(2))  # [B, T, width]
        if self.summed:
            hidden = _norm(hidden)
        return hidden + self.fc2(functional.silu(self.fc1(_norm(hidden) * mlp_gain)))  # [B, T, width]


class Stage(nn.Module):
    def __init__(self, config: Config, blocks: int, sees_walls: bool, inputs: int = 1, outputs: int = 1) -> None:
        """`inputs` and `outputs` count the numbers for each coordinate."""
        super().__init__()
        self.config = config
        self.geometric_features = features.geometric_features
        self.sees_walls = sees_walls and config.wall_features
        self.wall_points = WALL_POINTS if config.wall_features else 1
        self.block_dtype = torch.float32
        slots = 1 if config.per_corner else SLOTS
        feature_count = 2 * self.wall_points
        if not config.per_corner:
            self.pairs = nn.Linear(features.PAIR_FEATURES, config.pair_width, bias=False)
            self.bias = nn.Linear(config.pair_width, sum(config.heads) * blocks, bias=False)
            self.area_embedding = zeroed(nn.Linear(features.AREA_FEATURES, config.width, bias=False))
            feature_count = features.SHAPE_FEATURES + config.pair_width
            feature_count += features.WALL_FEATURES if self.sees_walls else 0
        self.input_embedding = nn.Linear(feature_count + 2 * slots * inputs, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(blocks))
        self.gain = zeroed(nn.Linear(LEVEL_WIDTH, config.width))
        self.head = zeroed(nn.Linear(config.width, 2 * slots * outputs))

    def forward(
        self, hidden: Tensor, drawing: Tensor, prediction: Tensor, level: Tensor, context: Context
    ) -> tuple[Tensor, Tensor]:
        """`drawing` and the `prediction` behind it are [B, C, 2]. Returns the hidden state, and [B, C, 2, outputs]."""
        prediction = prediction.reshape(*hidden.shape[:2], -1)
        if self.config.per_corner:
            inputs = [features.wall_points(drawing, context.tokens, self.wall_points), prediction]
            masks = [context.masks] * len(self.blocks)
        else:
            shapes, meetings = self.geometric_features(drawing, context.tokens, self.sees_walls)
            pairs = (_across(self.pairs, meetings) + context.relations).relu_()  # [pair_width, B, T, T]
            inputs = [shapes, prediction, pairs.sum(3).permute(1, 2, 0).float().log1p()]
            biases = _across(self.bias, pairs).transpose(0, 1).chunk(len(self.blocks), 1)  # [B, heads, T, T] each
            masks = [(bias + context.masks).contiguous() for bias in biases]
            if context.same_loop is not None:
                hidden = hidden + self.area_embedding(
                    features.area_features(drawing, context.tokens, context.same_loop)
                )
        hidden = hidden + self.input_embedding(torch.cat(inputs, -1))  # [B, T, width]
        hidden = hidden.to(self.block_dtype)
        block_level = level.to(self.block_dtype)
        for block, mask in zip(self.blocks, masks, strict=True):
            hidden = block(hidden, block_level, mask)  # [B, T, width]
        hidden = hidden.float()
        output = self.head(_norm(hidden) * (1 + self.gain(level)))  # [B, T, 2 slots outputs]
        return hidden, output.float().view(*drawing.shape, -1)


def zeroed(layer: nn.Linear) -> nn.Linear:
    """A layer that adds nothing until it has learnt to."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def _across(layer: nn.Linear, channels: Tensor) -> Tensor:
    """A linear layer over the first dimension, which leaves the long ones innermost."""
    return (layer.weight @ channels.flatten(1)).view(-1, *channels.shape[1:])


def _norm(hidden: Tensor) -> Tensor:
    return functional.layer_norm(hidden, hidden.shape[-1:])
