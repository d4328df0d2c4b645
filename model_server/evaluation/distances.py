"""Fréchet and kernel distance between two sets of plans, on a pretrained image model's features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from housediffusion_blender.catalog.room_types import ROOM_TYPES
from model_server.errors import BadInput, Failure
from model_server.floorplan.layout import Layout

# The side of a picture.
PIXELS = 224
METRES = 24.0
DOOR_PIXELS = 3
BATCH = 16
IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
IMAGENET_DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)

Drawing = tuple[Layout, list[str]]  # with its rooms' base types


class FeatureExtractor:
    """A Hugging Face image model, by name or folder, that gives one vector for a picture."""

    def __init__(self, name: str, device: torch.device) -> None:
        self.name = name
        try:
            from transformers import AutoModel

            self.model = AutoModel.from_pretrained(name, use_safetensors=True).to(device).eval()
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
        """[drawings, features]"""
        vectors = []
        for start in range(0, len(drawings), BATCH):
            pictures = np.stack([rasterise(*drawing) for drawing in drawings[start : start + BATCH]])
            pixels = torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255
            pixels = (pixels - IMAGENET_MEAN) / IMAGENET_DEVIATION
            output = self.model(pixel_values=pixels.to(self.model.device))
            vectors.append(output.pooler_output.flatten(1).cpu())
        return torch.cat(vectors).double().numpy()


def rasterise(layout: Layout, types: list[str]) -> np.ndarray:
    """[PIXELS, PIXELS, 3]: coloured rooms and their doors, centred and always at one scale."""
    from PIL import Image, ImageDraw

    points = np.vstack(layout.rooms)
    middle = (points.min(0) + points.max(0)) / 2

    def in_pixels(loop: np.ndarray) -> list[tuple[float, float]]:
        return [(PIXELS * (0.5 + x), PIXELS * (0.5 - y)) for x, y in ((loop - middle) / METRES).tolist()]

    image = Image.new("RGB", (PIXELS, PIXELS), "white")
    pen = ImageDraw.Draw(image)
    for loop, name in zip(layout.rooms, types, strict=True):
        pen.polygon(in_pixels(loop), ROOM_TYPES[name].hex_colour, "black")
    for door in layout.doors:
        pen.line(in_pixels(door), "red", DOOR_PIXELS)
    return np.asarray(image)


def frechet(a: np.ndarray, b: np.ndarray) -> float:
    """The Fréchet distance between Gaussians that are fitted to two sets of vectors."""
    root_a = _covariance_root(a)
    root_b = _covariance_root(b)
    between_means = np.square(a.mean(0) - b.mean(0)).sum()
    own_traces = np.square(root_a).sum() + np.square(root_b).sum()
    # The trace of the root of the covariances' product is the nuclear norm of their roots' product.
    shared_trace = np.linalg.norm(root_a @ root_b.T, "nuc")
    return float(between_means + own_traces - 2 * shared_trace)


def _covariance_root(vectors: np.ndarray) -> np.ndarray:
    """R, such that R.T @ R is the covariance."""
    centred = vectors - vectors.mean(0)
    return np.asarray(np.linalg.qr(centred / np.sqrt(len(vectors) - 1), "r"))


def kernel(a: np.ndarray, b: np.ndarray) -> float:
    """The unbiased squared maximum mean discrepancy, with a cubic kernel."""
    within = _mean_off_diagonal(_cubic(a, a)) + _mean_off_diagonal(_cubic(b, b))
    return float(within - 2 * _cubic(a, b).mean())


def _cubic(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a @ b.T / a.shape[1] + 1) ** 3


def _mean_off_diagonal(square: np.ndarray) -> float:
    return (square.sum() - square.trace()) / (square.size - len(square))


def against_real(
    extractor: FeatureExtractor, real: list[Drawing], ours: dict[str, list[Drawing | None]]
) -> dict[str, Any]:
    """`ours` has, by kind, a drawing for each real plan's diagram, or None where none was found.

    Half of the real plans are the reference. The other half gives the floor, and our drawings of that half's diagrams
    the figures, so that all are measured at one sample size.
    """
    reference = extractor.features(real[::2])
    sets = {"real": real[1::2]} | {kind: list(filter(None, drawings[1::2])) for kind, drawings in ours.items()}
    report: dict[str, Any] = {"features": extractor.name, "plans_in_each_set": len(reference)}
    for kind, drawings in sets.items():
        if len(drawings) > 1:
            vectors = extractor.features(drawings)
            report[kind] = {
                "plans": len(drawings),
                "frechet": frechet(vectors, reference),
                "kernel": kernel(vectors, reference),
            }
    return report
