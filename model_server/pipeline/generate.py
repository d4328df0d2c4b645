"""The whole pipeline: sample, repair, rank and check; and fall back on construction for what the model did not find."""

from pathlib import Path

from model_server.floorplan.footprints import on_used_footprint
from model_server.floorplan.frame import Frame, fixed_outlines
from model_server.floorplan.plan import Source
from model_server.pipeline.documents import PlanWriter, raw_plan
from model_server.pipeline.fallback import fallback_buildings
from model_server.pipeline.model import Model
from model_server.pipeline.requests import Outcome, Request, shortfall
from model_server.pipeline.sampler import Progress, Sampler
from model_server.pipeline.search import Search, raw_buildings
from model_server.pipeline.stacking import Stack


class Generator:
    """Draws plans with one weights file."""

    def __init__(self, weights: Path, device: str = "cpu") -> None:
        self.model = Model(weights, device)
        self.steps: int | None = None  # of the sampler, instead of as many as the diagram needs

    def generate(self, request: Request, on_progress: Progress = lambda share: None) -> Outcome:
        """Plans for a checked diagram. `on_progress` may raise, to cancel."""
        diagram = on_used_footprint(request.diagram)
        earlier_rooms = [room.polygon for room in request.like.rooms] if request.like else []
        frame = Frame.of(fixed_outlines(diagram) or earlier_rooms)
        stack = Stack(frame.turn(diagram))
        sampler = Sampler(self.model, self.steps, request, stack, frame, on_progress)
        source = Source(method="model", seed=request.seed, weights=self.model.fingerprint)
        if request.raw:
            plans = [raw_plan(request.diagram, raw, source, frame) for raw in raw_buildings(sampler)]
            return Outcome(plans, samples=sampler.samples)

        writer = PlanWriter(request.diagram, source, frame)
        search = Search(sampler, writer)
        plans = search.plans()
        if not request.like:
            buildings = fallback_buildings(stack, request.count - len(plans), sampler.rng, sampler.report)
            plans += filter(None, map(writer.buildable_plan, buildings))
        if len(plans) == request.count:
            return Outcome(plans, samples=sampler.samples)
        message = shortfall(request, len(plans), sampler.samples, search.failures, writer.objection)
        return Outcome(plans, message, sampler.samples)
