"""The whole pipeline: sample, repair, rank and check; and fall back on construction for what the model did not find."""

from pathlib import Path

from model_server.floorplan.footprints import on_used_footprint
from model_server.floorplan.frame import Frame, fixed_outlines
from model_server.floorplan.plan import Plan, Source
from model_server.pipeline.documents import PlanWriter, raw_plan
from model_server.pipeline.fallback import fallback_buildings
from model_server.pipeline.model import Model
from model_server.pipeline.requests import Outcome, Request, closest_note, shortfall
from model_server.pipeline.sampler import Progress, Sampler
from model_server.pipeline.search import CLOSEST, CONTROLLED, PLAIN, OnPlan, Search, raw_buildings
from model_server.pipeline.stacking import Stack
from model_server.pipeline.storey_search import Budget


class Generator:
    """Draws plans with one weights file."""

    def __init__(self, weights: Path, device: str = "cpu") -> None:
        self.model = Model(weights, device)
        self.steps: int | None = None  # of the sampler, instead of as many as the diagram needs

    def generate(
        self, request: Request, on_progress: Progress = lambda share: None, on_first: OnPlan | None = None
    ) -> Outcome:
        """Plans for a checked diagram. `on_progress` may raise, to cancel. `on_first` is as for a `Search`."""
        diagram = on_used_footprint(request.diagram)
        earlier_rooms = [room.polygon for room in request.like.rooms] if request.like else []
        frame = Frame.of(fixed_outlines(diagram) or earlier_rooms)
        stack = Stack(diagram, frame=frame)
        turns_to_front = stack.may_turn and not request.like
        if turns_to_front:
            stack.free_front()
        sampler = Sampler(self.model, self.steps, request, stack, frame, on_progress)
        source = Source(method="model", seed=request.seed, weights=self.model.fingerprint)
        if request.raw:
            plans = [raw_plan(request.diagram, raw, source, frame) for raw in raw_buildings(sampler)]
            return Outcome(plans, samples=sampler.samples)

        writer = PlanWriter(request.diagram, source, frame, turns_to_front)
        search = Search(sampler, writer, stack, on_first)
        has_controls = request.diagram.has_controls()
        plans = _drawn_or_constructed(search, request.count, CONTROLLED if has_controls else PLAIN)
        closest = []
        if len(plans) < request.count and has_controls and request.closest and not request.live:
            lenient = Search(sampler, writer, stack.lenient())
            more = _drawn_or_constructed(lenient, request.count - len(plans), CLOSEST)
            plans += [plan for plan in more if not plan.misses]
            closest = [plan for plan in more if plan.misses]
        message = None
        if closest:
            message = closest_note(len(plans), request.count, closest[0])
        elif len(plans) < request.count:
            message = shortfall(request, len(plans), sampler.samples, search.failures, writer.objection)
        return Outcome(plans, message, sampler.samples, closest)


def _drawn_or_constructed(search: Search, count: int, budget: Budget) -> list[Plan]:
    """The model's plans, and then the fallback's for any that are lacking."""
    plans, sampler = search.plans(count, budget), search.sampler
    if not search.request.like:
        buildings = fallback_buildings(search.stack, count - len(plans), sampler.rng, sampler.report)
        plans += filter(None, map(search.writer.buildable_plan, buildings))
    return plans
