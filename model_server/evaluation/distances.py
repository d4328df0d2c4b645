"""Fréchet and kernel distance between two sets of plans, on a pretrained image model's features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from model_server.errors import BadInput, Failure
from model_server.floorplan.layout import Layout
from model_server.floorplan.room_types import ROOM_TYPES

PIXELS, METRES = 224, 24.0
BATCH = 16
MEAN, DEVIATION = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]  # ImageNet's

Drawing = tuple[Layout, list[str]]  # with its rooms' types


class FeatureExtractor:
    """A Hugging Face image model, by name or folder, that gives one vector for a picture."""

    def __init__(self, name: str, device: torch.device) -> None:
        try:
            from transformers import AutoModel

            self.name, self.model = name, AutoModel.from_pretrained(name, use_safetensors=True).to(device).eval()
        except ImportError as error:
            raise Failure(
                "Comparing with real plans needs an extra: pip install '.[evaluate]' in the checkout."
            ) from error
        except (OSError, ValueError) as error:
            raise BadInput(
                f"The image model '{name}' cannot be loaded. Check --features and the connection."
            ) from error

    @torch.inference_mode()
    def features(self, drawings: Sequence[Drawing]) -> np.ndarray:
        vectors = []
        for start in range(0, len(drawings), BATCH):
            pictures = torch.from_numpy(np.stack([picture(*one) for one in drawings[start : start + BATCH]]))
            pixels = (pictures.permute(0, 3, 1, 2) / 255 - MEAN) / DEVIATION
            vectors.append(self.model(pixel_values=pixels.to(self.model.device)).pooler_output.flatten(1).cpu())
        return torch.cat(vectors).double().numpy()


def picture(layout: Layout, types: list[str]) -> np.ndarray:
    """Coloured rooms and their doors, centred and always at one scale."""
    from PIL import Image, ImageDraw

    points = np.vstack(layout.rooms)
    middle, image = (points.min(0) + points.max(0)) / 2, Image.new("RGB", (PIXELS, PIXELS), "white")

    def placed(loop: np.ndarray) -> list[float]:
        return (PIXELS * (0.5 + (loop - middle) * [1, -1] / METRES)).ravel().tolist()

    pen = ImageDraw.Draw(image)
    for loop, name in zip(layout.rooms, types, strict=True):
        pen.polygon(placed(loop), ROOM_TYPES[name].colour, "black")
    for door in layout.doors:
        pen.line(placed(door), "red", 3)
    return np.asarray(image)


def frechet(a: np.ndarray, b: np.ndarray) -> float:
    """Between Gaussians fitted to two sets of vectors."""
    x, y = ((one - one.mean(0)) / np.sqrt(len(one) - 1) for one in (a, b))
    # The trace of the root of the covariances' product is the nuclear norm of this small product.
    shared = np.linalg.norm(np.asarray(np.linalg.qr(x, "r")) @ np.asarray(np.linalg.qr(y, "r")).T, "nuc")
    return float(np.square(a.mean(0) - b.mean(0)).sum() + np.square(x).sum() + np.square(y).sum() - 2 * shared)


def kernel(a: np.ndarray, b: np.ndarray) -> float:
    """The unbiased squared maximum mean discrepancy, with a cubic kernel."""
    within_a, within_b, between = ((x @ y.T / a.shape[1] + 1) ** 3 for x, y in ((a, a), (b, b), (a, b)))
    own = sum((k.sum() - k.trace()) / (len(k) * (len(k) - 1)) for k in (within_a, within_b))
    return float(own - 2 * between.mean())


def against_real(
    extractor: FeatureExtractor, real: list[Drawing], ours: dict[str, list[list[Drawing]]]
) -> dict[str, Any]:
    """`ours` has, by kind, drawings for each real plan's diagram.

    Half of the real plans are the reference. The other half gives the floor, and our drawings of that half's diagrams
    the figures, so that all are measured at one sample size.
    """
    reference = extractor.features(real[::2])
    sets = {"real": real[1::2], **{kind: [some[0] for some in made[1::2] if some] for kind, made in ours.items()}}
    report: dict[str, Any] = {"features": extractor.name, "plans_in_each_set": len(reference)}
    for kind, drawings in sets.items():
        if len(drawings) > 1:
            vectors = extractor.features(drawings)
            report[kind] = {
                "frechet": frechet(vectors, reference),
                "kernel": kernel(vectors, reference),
            }
    return report
