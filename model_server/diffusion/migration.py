"""Fitting stored tensors to today's network: their vocabulary to ours, and format 1 to format 2."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from model_server.diffusion.hints import HINTS
from model_server.diffusion.relations import FARTHEST
from model_server.diffusion.tokens import CORNERS, DOORS, KINDS, LABEL_SIZES

FORMAT_1_KINDS = (
    *("living_room", "dining_room", "kitchen", "bedroom", "study", "bathroom", "storage", "utility", "entrance"),
    *("corridor", "stairs", "garage", "room", "balcony", "courtyard", "door", "open", "way in", "footprint"),
)
_FORMAT_1_NAMES = {
    "look": "input_embedding",
    "merge": "proj",
    "up": "fc1",
    "down": "fc2",
    "corner_odds": "corner_counts.table",
}
_FORMAT_1_FARTHEST = 8
_BY_KIND = ("labels.0.weight", "corner_counts.table", "corner_counts.kinds.weight")
_STAND_INS = {"envelope": "footprint"}  # for a kind that the weights never met; otherwise "room"


def config_of_format_1(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Such a network draws no envelope, and treats plans of all sizes alike."""
    return {**fields, "envelopes": False, "scales": False}


def name_of_format_1(name: str) -> str:
    """Today's name for a tensor that format 1 stored."""
    return ".".join(_FORMAT_1_NAMES.get(part, part) for part in name.split("."))


def is_new_in_format_2(name: str) -> bool:
    """These layers start out adding nothing, so older weights draw what they drew."""
    return re.search(r"area_embedding|corner_counts\.(?!table)", name) is not None


def fitted(name: str, tensor: Tensor, version: int, kinds: Sequence[str]) -> Tensor:
    """A stored weight, or an optimiser's state for it, as today's network has it. `name` is today's."""
    if tensor.ndim == 0:
        return tensor
    if version == 1:
        tensor = _grown(name, tensor)
    if name == "hints.weight":  # hints that the weights never met add nothing
        tensor = functional.pad(tensor, (0, HINTS - tensor.shape[1]))
    if name in _BY_KIND:
        tensor = tensor[[kinds.index(kind if kind in kinds else _STAND_INS.get(kind, "room")) for kind in KINDS]]
    return tensor


def _grown(name: str, tensor: Tensor) -> Tensor:
    """Format 2 has more labels and relations."""
    if match := re.fullmatch(r"labels\.([123])\.weight", name):
        return tensor[torch.arange(LABEL_SIZES[int(match[1])]).clamp(max=len(tensor) - 1)]
    if name == "relations.weight":
        farther = [_FORMAT_1_FARTHEST] * (FARTHEST - _FORMAT_1_FARTHEST)
        return tensor[:, [*range(_FORMAT_1_FARTHEST), *farther, *range(_FORMAT_1_FARTHEST, tensor.shape[1])]]
    if name == "corner_counts.table":
        _, doors, corners = tensor.shape
        return functional.pad(tensor, (0, LABEL_SIZES[CORNERS] - corners, 0, LABEL_SIZES[DOORS] - doors))
    return tensor
