"""The denoiser: a transformer over corner loops, with a continuous and a discrete branch.

The continuous branch is a row of stages. Each looks at the drawing that the one before it proposed, and proposes a
better one. The discrete branch is one more stage, which picks a lattice point for each corner.
"""

import torch
from torch import Tensor, nn

from model_server.diffusion import features
from model_server.diffusion.config import Config
from model_server.diffusion.corner_counts import CornerCounts
from model_server.diffusion.discrete import CODES
from model_server.diffusion.hints import AREA, HINTS, LOG_SCALE
from model_server.diffusion.layers import LEVEL_WIDTH, Block, Context, Stage
from model_server.diffusion.relations import FARTHEST, NEIGHBOUR, PADDING, SAME_LOOP, SELF
from model_server.diffusion.schedule import clean_from, on_canvas, rescaled
from model_server.diffusion.tokens import LABEL_SIZES, PIECE, SLOTS, Tokens, take

INDICES = 32  # of rooms and of corners, where tokens are single corners
FREQUENCIES = 8  # of the noise level's embedding
MASKED = -1e4


class Denoiser(nn.Module):
    frequencies: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.labels = nn.ModuleList(nn.Embedding(size, config.width) for size in LABEL_SIZES)
        self.relations = nn.Linear(PADDING + 1, config.pair_width, bias=False)
        self.hints = nn.Linear(HINTS, config.width)
        self.level = nn.Sequential(
            nn.Linear(2 * FREQUENCIES, LEVEL_WIDTH), nn.SiLU(), nn.Linear(LEVEL_WIDTH, LEVEL_WIDTH), nn.SiLU()
        )
        self.level_token = nn.Linear(LEVEL_WIDTH, config.width)
        # Walls are worth a close look only once a first stage has tidied them.
        self.continuous = nn.ModuleList(Stage(config, blocks, k > 0) for k, blocks in enumerate(config.stages))
        self.code = CODES.get(config.discrete)
        if self.code:
            self.discrete = Stage(config, config.discrete_blocks, True, self.code.inputs, self.code.outputs)
        if config.per_corner:
            self.indices = nn.Embedding(2 * INDICES, config.width)
        for table in self.labels.parameters():
            nn.init.normal_(table, std=0.3)
        self.corner_counts = CornerCounts()
        self.register_buffer("frequencies", 10 ** torch.linspace(-0.7, 0.5, FREQUENCIES), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.frequencies.device

    def context(self, tokens: Tokens) -> Context:
        """All that does not depend on the drawing or the noise."""
        tables = self.labels[:1] if self.config.per_corner else self.labels
        labels = sum(table(tokens.labels[..., k]) for k, table in enumerate(tables))
        embedded = self.hints(tokens.hints) + labels  # [B, T, width]
        relations = tokens.relations  # [B, T, T]
        if self.config.per_corner:
            indices, relations = _by_corner(tokens)
            embedded = embedded.repeat_interleave(SLOTS, 1) + 0.3 * self.indices(indices).sum(-2)  # [B, C, width]
        within = relations <= SAME_LOOP
        along = features.linked(relations) | (relations == SELF)
        across = relations != PADDING
        scopes = zip((within, along, across), self.config.heads, strict=True)
        allowed = torch.stack([scope for scope, heads in scopes for _ in range(heads)], 1)  # [B, heads, T, T]
        one_hot = (relations[..., None] == torch.arange(PADDING + 1, device=relations.device)).float()
        pairs = self.relations(one_hot).permute(3, 0, 1, 2).contiguous()  # [pair_width, B, T, T]
        log_scale = tokens.hints[:, :1, LOG_SCALE, None]  # [B, 1, 1]
        on_gpu = not log_scale.is_cpu  # where asking whether something can be skipped costs more than doing it
        return Context(
            tokens,
            embedded,
            masks=~allowed * pairs.new_tensor(MASKED),
            relations=pairs.masked_fill(~across, MASKED),
            scale=log_scale.exp() if self.config.scales and (on_gpu or log_scale.any()) else None,
            same_loop=within.float() if on_gpu or tokens.hints[..., AREA.start].any() else None,
        )

    def forward(self, noisy: Tensor, angle: Tensor, context: Context) -> tuple[list[Tensor], Tensor]:
        """Each stage's estimate of the clean corners, [B, C, 2], and the hidden state. `angle` is [B, 1, 1]."""
        tokens, scale = context.tokens, context.scale
        fixed = tokens.fixed[..., None]  # [B, C, 1]
        level = self._level_embedding(angle)  # [B, 1, LEVEL_WIDTH]
        hidden = context.embedded + self.level_token(level)  # [B, T, width]
        if scale is not None:
            noisy, angle = rescaled(noisy, angle, scale)
        drawing = torch.where(fixed, tokens.corners, noisy)  # [B, C, 2]
        if self.config.schedule == "cosine":
            drawing = on_canvas(drawing, angle)
        prediction = torch.zeros_like(noisy)  # [B, C, 2]
        estimates = []
        for stage in self.continuous:
            hidden, change = stage(hidden, drawing.detach(), prediction.detach(), level, context)
            prediction = prediction + take(change[..., 0], tokens.source) * ~fixed
            clean = clean_from(noisy, prediction if scale is None else prediction * scale, angle, self.config.predicts)
            drawing = torch.where(fixed, tokens.corners, clean)
            estimates.append(drawing)
        return estimates, hidden

    def discretise(self, estimate: Tensor, hidden: Tensor, angle: Tensor, context: Context) -> Tensor:
        """[B, C, 2, outputs], which `code` turns into corners."""
        assert self.code
        hidden = context.embedded if self.config.per_corner else hidden
        rounded, remainder = self.code.rounded(estimate)
        return self.discrete(hidden, rounded, remainder, self._level_embedding(angle), context)[1]

    def to_bfloat16(self) -> None:
        """For sampling: the blocks, where nearly all the arithmetic is, work in bfloat16. Geometry stays exact."""
        for stage in self.modules():
            if isinstance(stage, Stage):
                stage.blocks.bfloat16()
                stage.block_dtype = torch.bfloat16

    def compile_parts(self) -> None:
        """Compile the parts that repeat; the whole would take many minutes. Needs a C++ compiler on the CPU."""
        geometric_features = torch.compile(features.geometric_features, dynamic=True)
        for part in self.continuous.modules():
            if isinstance(part, Stage):
                part.geometric_features = geometric_features
            elif isinstance(part, Block):
                part.compile(dynamic=True)

    def _level_embedding(self, angle: Tensor) -> Tensor:
        phases = angle.tan().abs().clamp(1e-3, 30).log() * self.frequencies  # [B, 1, FREQUENCIES]
        return self.level(torch.cat([phases.sin(), phases.cos()], -1))


def _by_corner(tokens: Tokens) -> tuple[Tensor, Tensor]:
    """For each corner slot: its loop's index and INDICES plus its own, [B, C, 2]; and its relations, [B, C, C]."""
    piece = tokens.labels[..., PIECE].repeat_interleave(SLOTS, 1)
    place = SLOTS * piece + torch.arange(piece.shape[1], device=piece.device) % SLOTS
    loop = (place == 0).cumsum(1) - 1
    indices = torch.stack([loop % INDICES, INDICES + place], -1)
    relations = tokens.relations.repeat_interleave(SLOTS, 1).repeat_interleave(SLOTS, 2)
    relations = relations.masked_fill(relations == NEIGHBOUR, FARTHEST)  # rooms attend to their doors alone
    return indices, relations.masked_fill(~tokens.real[:, None], PADDING)
