"""The whole pipeline: sample, repair, rank; and construct what the model did not find."""

from pathlib import Path

from model_server.diffusion.devices import choose_device, has_bfloat16, limit_kernel_caches
from model_server.diffusion.weights import fingerprint, load_weights
from model_server.documents import finished_plan, raw_plan
from model_server.floorplan.bearing import Bearing, fixed_outlines
from model_server.floorplan.plan import Source
from model_server.orders import Order, Outcome, shortfall
from model_server.search.artist import Artist, Progress
from model_server.search.building import Search
from model_server.search.construction import construct
from model_server.search.stacking import Stack


class Generator:
    def __init__(self, weights: Path, device: str = "auto") -> None:
        self.device = choose_device(device)
        network, self.training = load_weights(weights)
        self.network = network.to(self.device)
        if has_bfloat16(self.device):
            limit_kernel_caches()
            self.network.halve_blocks()
        self.steps: int | None = None  # of the sampler, instead of as many as the diagram needs
        self.fingerprint = fingerprint(weights)

    def generate(self, order: Order, on_progress: Progress = lambda share: None) -> Outcome:
        """Plans for a checked diagram. `on_progress` may raise, to cancel."""
        diagram, source = order.diagram, Source(method="model", seed=order.seed, weights=self.fingerprint)
        bearing = Bearing.of(
            fixed_outlines(diagram) or [room.polygon for room in (order.like.rooms if order.like else ())]
        )
        stack = Stack(bearing.turn(diagram))
        artist = Artist(self.network, self.steps, order, stack, bearing, on_progress)
        search = Search(artist)
        if order.raw:
            return Outcome([raw_plan(diagram, raw, source, bearing) for raw in search.raw()], samples=artist.samples)

        buildings = search.buildings()
        if not order.like:
            buildings += construct(stack, order.count - len(buildings), artist.rng, artist.report)
        plans = [finished_plan(diagram, building, source, bearing) for building in buildings]
        message = shortfall(order, len(plans), artist.samples, search.failures) if len(plans) < order.count else None
        return Outcome(plans, message, artist.samples)
