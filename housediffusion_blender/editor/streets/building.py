"""Giving plots their buildings. The server draws the next few plans while Blender builds one."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

import bpy
from mathutils import Matrix

from ...catalog.kinds.inventing import Misfit
from ...catalog.kinds.reading import MOST_STOREYS, BuildingKind
from ...catalog.presets import PRESETS
from ...catalog.styles import ground_level
from ...client.server import Job
from ...client.steps import Failure, Json, Steps
from ...plan.errors import HouseError
from ...plan.geometry.loops import Loop
from ...plan.reading import read_plan
from ...scene.buildings import Draft, keep_hidden, was_reshaped
from ...scene.design import settings_of
from ...scene.paving import PATH, Strip, pave, paving_of
from ...scene.plots import PlotRecord, has_building, is_plot, mark_failed, plot_record
from ...scene.settings import configure
from ...scene.tree import Object, place_in, remove
from ...street.brief import Brief
from ...street.diagrams import diagram_for, kinds_for, no_kind_suits, style_for
from ...street.footing import footing
from ...street.paths import paths_of
from ...street.plots import counter_clockwise
from ...street.roads import Road
from ..connection import SERVER
from ..properties import MAX_SEED
from ..tasks import Task
from .settings import street_settings, styles_in
from .sites import in_world
from .terrain import Terrain, heights_of

AHEAD = 4  # jobs that wait on the server
# Each change to a scene costs Blender time for every object in it, so in a large one buildings arrive in batches.
OBJECTS_PER_BATCHED, LARGEST_BATCH = 40, 16
TRIES = 3  # diagrams for one plot
PROP_SEEDS = 1000
LEAST_FOUNDATION = 0.1  # metres, which close the gap under a doorstep
DOORSTEP = 0.08  # metres by which a floor lies at least above the ground


@dataclass
class Order:
    """One try at a plot's building."""

    obj: Object
    record: PlotRecord  # as it will be if the try succeeds
    only_its_kind: bool = False
    tries: int = 0
    diagram: Json | None = None
    top: float | None = None  # the height of the ground under it, in the world


class Builder:
    """One run over some plots. A plot that fails keeps any building that it had, and the others go on."""

    def __init__(self, task: Task, scene: Any, brief: Brief) -> None:
        self.task = task
        self.brief = brief
        self.styles = styles_in(scene)
        self.look, self.furnish = street_settings(scene).look, street_settings(scene).furnish
        self.surface = street_settings(scene).surface
        self.prop_collection = street_settings(scene).prop_collection
        self.made = 0
        self.problems: list[str] = []
        self.kept: list[str] = []  # the hidden copies of edited buildings that were re-rolled
        self._terrains: dict[Object, Terrain] = {}
        self._batch = min(1 + len(scene.objects) // OBJECTS_PER_BATCHED, LARGEST_BATCH)
        # An order passes through these four.
        self._waiting: deque[Order] = deque()
        self._chosen: deque[Order] = deque()
        self._running: deque[tuple[Order, Job]] = deque()
        self._drafted: list[tuple[Order, Draft]] = []
        self._freed: list[Any] = []  # removed at the end, since a removal has Blender evaluate every object again

    def build(self, orders: list[Order]) -> Steps[None]:
        """Raises Failure if the server stops."""
        self._waiting.extend(orders)
        self.task.show_progress(0, "Waiting for the model")
        yield from SERVER.health()
        self._show_progress(len(orders))
        try:
            while self._waiting or self._chosen or self._running:
                yield from self._advance()
                if len(self._drafted) >= self._batch:
                    yield from self._put_up()
                    self._show_progress(len(orders))
        finally:
            for _, job in self._running:
                job.abandon()
        yield from self._put_up()
        with suppress(ReferenceError):  # the designer has purged them meanwhile
            bpy.data.batch_remove([data for data in self._freed if not data.users])

    def _advance(self) -> Steps[None]:
        """Keep the server busy first."""
        if self._chosen and len(self._running) < AHEAD:
            order = self._chosen.popleft()
            yield from self._guarded(order, self._submit(order))
        elif self._waiting and not self._chosen:
            for order in [self._waiting.popleft() for _ in range(min(self._batch, len(self._waiting)))]:
                yield from self._guarded(order, self._prepare(order))
        else:
            order, job = self._running[0]
            yield from self._guarded(order, self._draft(order, job))

    def _show_progress(self, count: int) -> None:
        done = self.made + len(self.problems)
        self.task.show_progress(done / max(count, 1), f"Building {min(done + 1, count)} of {count}")

    def _guarded(self, order: Order, steps: Steps[None]) -> Steps[None]:
        """What goes wrong with a plot concerns that plot alone."""
        try:
            yield from steps
        except ReferenceError:  # the designer has deleted it meanwhile
            pass
        except (Failure, HouseError, Misfit) as failure:
            if isinstance(failure, Failure) and not SERVER.running:
                raise
            order.tries += 1
            order.record.seed = next_seed(order.record.seed)
            if order.tries < TRIES and order.record.settings:
                self._waiting.appendleft(order)
            else:
                yield from self._guarded(order, self._give_up(order, str(failure)))

    def _give_up(self, order: Order, problem: str) -> Steps[None]:
        yield from self.task.safe_moment()
        record = plot_record(order.obj)
        record.seed = order.record.seed  # so that the next try is another
        record.save(order.obj)
        if not has_building(order.obj):
            mark_failed(order.obj, problem)
        self.problems.append(problem)

    def _prepare(self, order: Order) -> Steps[None]:
        yield from self.task.safe_moment()
        order.record.settings = {}  # a plot that fails before it has any would fail again
        order.diagram = self._choose(order)
        self._chosen.append(order)

    def _submit(self, order: Order) -> Steps[None]:
        job = SERVER.job({"diagram": order.diagram, "count": 1, "seed": order.record.seed, "closest": False})
        self._running.append((order, job))
        try:
            yield from job.submit()
        except Failure:
            self._running.pop()
            raise

    def _choose(self, order: Order) -> Json:
        """The diagram of the first kind that suits the plot. The plot's object gets that building's settings."""
        record, misfits = order.record, []
        if order.obj.housediffusion_house.prop_collection != self.prop_collection:
            configure(order.obj, prop_collection=self.prop_collection)
        foundation = max(self._foundation(order), LEAST_FOUNDATION)
        for kind, storeys in self._candidates(order):
            values = self._settings_for(kind, record) | {"foundation": foundation}
            configure(order.obj, **values)
            settings = settings_of(order.obj)
            wall = settings.outer_depth / settings.scale
            try:
                diagram = diagram_for(kind, record.seed, record.loop, record.party_segments, wall, storeys)
            except Misfit as misfit:
                misfits.append(misfit)
            else:
                record.kind, record.settings = kind.name, values
                return diagram
        raise Misfit(no_kind_suits(record.loop, misfits))

    def _candidates(self, order: Order) -> Iterator[tuple[BuildingKind, int | None]]:
        """Kinds that usually have the storeys that a plot asks for come first, and then those that come nearest."""
        record = order.record
        kinds = list(kinds_for(self.brief, record.seed, record.kind))[: 1 if order.only_its_kind else None]
        if not (asked := record.storeys):
            return ((kind, None) for kind in kinds)
        kinds.sort(key=lambda kind: min(abs(count - asked) for count in kind.storeys))
        return ((kind, min(asked, MOST_STOREYS if kind.repeat else max(kind.storeys))) for kind in kinds)

    def _settings_for(self, kind: BuildingKind, record: PlotRecord) -> dict[str, Any]:
        style = style_for(kind, record.seed, self.styles, self.brief.styles)
        furniture = {"furnish": self.furnish, "prop_seed": record.seed % PROP_SEEDS}
        return {"preset": record.preset, **style, "look": self.look, **furniture}

    def _terrain_under(self, obj: Object) -> Terrain | None:
        ground = obj.housediffusion_plot.ground
        if ground and ground not in self._terrains and ground.users_scene:
            self._terrains[ground] = Terrain(bpy.context, ground)
        return self._terrains.get(ground)

    def _foundation(self, order: Order) -> float:
        record = order.record
        if not (terrain := self._terrain_under(order.obj)):
            return 0.0
        outline = counter_clockwise(_in_world(order, record.loop))
        top, depth = footing(outline, heights_of(terrain, record.units), PRESETS[record.preset].settings.scale)
        order.top = top * record.units
        return depth

    def _lay_paths(self, order: Order, plan: Json) -> None:
        """In the place of its earlier ones, unless it shares its collection with a duplicate."""
        obj, record = order.obj, order.record
        collection = obj.users_collection[0]
        if not record.to_road or sum(map(is_plot, collection.objects)) > 1:
            return
        remove([other for other in collection.objects if paving_of(other) == PATH])
        level = (place_in(None, obj).translation.z - record.raised) / record.units
        strips = [
            Strip(Road([(point, level) for point in _in_world(order, list(middle))]), width)
            for middle, width in paths_of(read_plan(plan), record.to_road)
        ]
        if strips:
            height_at = heights_of(self._terrain_under(obj), record.units)
            pave(collection, PATH, "paving" if self.surface == "asphalt" else "gravel", strips, height_at, record.units)

    def _draft(self, order: Order, job: Job) -> Steps[None]:
        try:
            answer = yield from job.outcome(lambda progress, stage: None)
        except Failure:
            self._running.popleft()
            raise
        self._running.popleft()
        name = f"{self.brief.catalog[order.record.kind].label} {order.record.number}"
        draft = Draft(order.obj, answer["plans"][0], name)
        yield from self.task.sliced(draft.work_out())
        self._drafted.append((order, draft))

    def _put_up(self) -> Steps[None]:
        yield from self.task.safe_moment()
        for order, draft in self._drafted:
            with suppress(ReferenceError):
                if order.obj.users_collection:
                    if was_reshaped(order.obj):
                        self.kept.append(keep_hidden(order.obj, "re-rolling").name)
                    _stand(order)
                    self._freed += draft.put_on(order.obj, order.record)
                    self._lay_paths(order, draft.plan)
                    self.task.has_changed_scene = True
                    self.made += 1
        self._drafted.clear()


def next_seed(seed: int) -> int:
    """The one that a plot takes after another."""
    return Random(seed).randrange(MAX_SEED)


def order_for(obj: Object, anew: bool = False, kind: str = "") -> Order:
    """For a plot's building: with its own seed and kind or, anew, with the next seed and any kind or a given one."""
    record = plot_record(obj)
    if anew:
        record.seed, record.kind = next_seed(record.seed), kind
    return Order(obj, record, only_its_kind=bool(kind))


def _in_world(order: Order, points: Loop) -> Loop:
    """From the plot's own frame, and still in the plan's metres."""
    return in_world(points, place_in(None, order.obj) @ Matrix.Scale(order.record.units, 4), order.record.units)


def _stand(order: Order) -> None:
    """Lift a building so that the foot of its plinth, or its doorstep, is on the ground."""
    obj, record = order.obj, order.record
    settings = settings_of(obj)
    raised = max(-ground_level(settings), DOORSTEP) * record.units / settings.scale
    placement = place_in(None, obj)
    placement.translation.z = (placement.translation.z - record.raised if order.top is None else order.top) + raised
    obj.matrix_world = placement
    record.raised = raised
