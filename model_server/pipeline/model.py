"""A weights file, loaded onto a device and ready to draw samples."""

import copy
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch

from model_server.diffusion.devices import CPU, Placement, has_bfloat16, limit_kernel_caches
from model_server.diffusion.network import Denoiser
from model_server.diffusion.sampling import SampleInput, Sampling, sample
from model_server.diffusion.weights import fingerprint, load_weights
from model_server.floorplan.layout import Conditioning, Layout, Link

LARGE_SAMPLE_ROOMS = 40  # smaller samples are faster in one batch than on a core each
MOST_THREADS = 4
TRIAL = SampleInput(Conditioning(["living_room", "kitchen", "bedroom"], [Link(0, 1, "door"), Link(0, 2, "door")]), [0])
TRIAL_STEPS = 2
TRIAL_TOLERANCE = 0.3  # metres between a GPU's corners and the CPU's, on average


class Model:
    """The denoiser on the device that `Placement` names, and on the CPU if that one fails.

    Loading one keeps each of torch's operations in this process to one thread. The operations are so small that more
    threads gain little, and while another program holds a core they spin for the one that it has put aside.
    """

    def __init__(self, weights: Path, device: str = "cpu") -> None:
        torch.set_num_threads(1)
        self._loaded, self.training = load_weights(weights)
        self.config = self._loaded.config
        self.fingerprint = fingerprint(weights)
        self._copies: dict[torch.device, Denoiser] = {}
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
        self._placement = Placement(device, self._trial)

    @property
    def device(self) -> torch.device:
        return self._placement.device

    @property
    def network(self) -> Denoiser:
        return self._network_on(self.device)

    @property
    def notice(self) -> str | None:
        """Why the CPU works in the place of a GPU, if it does."""
        return self._placement.notice

    def sample(
        self, inputs: Sequence[SampleInput], sampling: Sampling, trace: bool, on_step: Callable[[float], None]
    ) -> list[list[Layout]]:
        """As `diffusion.sampling.sample`. Other threads may call `on_step`."""

        def sample_on(device: torch.device) -> list[list[Layout]]:
            network = self._network_on(device)
            if device != CPU or any(len(one.conditioning.types) < LARGE_SAMPLE_ROOMS for one in inputs):
                return sample(network, inputs, sampling, trace, on_step)
            return list(self._threads.map(lambda one: sample(network, [one], sampling, trace, on_step)[0], inputs))

        return self._placement.run(sample_on)

    def _network_on(self, device: torch.device) -> Denoiser:
        if device not in self._copies:
            network = copy.deepcopy(self._loaded).to(device)
            if has_bfloat16(device):
                limit_kernel_caches()
                network.to_bfloat16()
            self._copies = {device: network}  # a GPU that has been left gets its memory back
        return self._copies[device]

    def _trial(self, device: torch.device) -> None:
        """Raises unless the device draws what the CPU draws."""
        sampling = Sampling.of(self.config, len(TRIAL.conditioning.types), TRIAL_STEPS)

        def corners_by(network: Denoiser) -> np.ndarray:
            ((layout,),) = sample(network, [TRIAL], sampling)
            return np.concatenate(layout.rooms)

        drawn = corners_by(self._network_on(device))
        expected = corners_by(self._loaded)
        distance = np.abs(drawn - expected).mean() if drawn.shape == expected.shape else np.inf
        if not distance <= TRIAL_TOLERANCE:  # also true of NaN
            raise RuntimeError("its drawing differs from the CPU's")
