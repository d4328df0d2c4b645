"""The whole pipeline: sample, repair, rank; and construct what the model did not find."""

from pathlib import Path

from model_server.floorplan.frame import Frame, fixed_outlines
from model_server.floorplan.plan import Source
from model_server.pipeline.documents import finished_plan, raw_plan
from model_server.pipeline.fallback import fallback_buildings
from model_server.pipeline.model import Model
from model_server.pipeline.requests import Outcome, Request, shortfall
from model_server.pipeline.sampler import Progress, Sampler
from model_server.pipeline.search import Search
from model_server.pipeline.stacking import Stack


class Generator:
    def __init__(self, weights: Path, device: str = "cpu") -> None:
        self.model = Model(weights, device)
        self.network = self.model.network
        self.device = self.model.device
        self.training = self.model.training
        self.steps: int | None = None  # of the sampler, instead of as many as the diagram needs
        self.fingerprint = self.model.fingerprint

    def generate(self, request: Request, on_progress: Progress = lambda share: None) -> Outcome:
        """Plans for a checked diagram. `on_progress` may raise, to cancel."""
        diagram, source = request.diagram, Source(method="model", seed=request.seed, weights=self.fingerprint)
        frame = Frame.of(
            fixed_outlines(diagram) or [room.polygon for room in (request.like.rooms if request.like else ())]
        )
        stack = Stack(frame.turn(diagram))
        sampler = Sampler(self.network, self.steps, request, stack, frame, on_progress)
        search = Search(sampler)
        if request.raw:
            return Outcome([raw_plan(diagram, raw, source, frame) for raw in search.raw()], samples=sampler.samples)

        buildings = search.buildings()
        if not request.like:
            buildings += fallback_buildings(stack, request.count - len(buildings), sampler.rng, sampler.report)
        plans = [finished_plan(diagram, building, source, frame) for building in buildings]
        message = (
            shortfall(request, len(plans), sampler.samples, search.failures) if len(plans) < request.count else None
        )
        return Outcome(plans, message, sampler.samples)
