"""What it costs to build and export a house."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from housediffusion_blender.export.writing import export_house
from housediffusion_blender.plan.geometry.loops import bounds
from housediffusion_blender.plan.model import OUTSIDE
from housediffusion_blender.plan.reading import Json, read_plan
from housediffusion_blender.scene import register, unregister
from housediffusion_blender.scene.roots import add_root, show_plan
from housediffusion_blender.scene.settings import configure
from housediffusion_blender.scene.tree import Object, descendants, remove

_ROUNDS = 9
_LARGE = 100  # rooms


def measure(plan: Json, clock: Callable[[], float] = time.perf_counter) -> dict[str, float]:
    """Named figures for a plan. A rebuild is one step of a slider that changes every mesh."""
    ours = not hasattr(bpy.types.Object, "housediffusion_house")
    if ours:
        register()
    try:
        blockout, finished = _measure_look(plan, "blockout", clock), _measure_look(plan, "finished", clock)
        copies = max(round(_LARGE / len(plan["rooms"])), 1)
        large = _measure_look(_tiled(plan, copies), "blockout", clock, export=False)
    finally:
        if ours:
            unregister()
    return {
        **{f"blockout {name}": value for name, value in blockout.items()},
        **{f"finished {name}": value for name, value in finished.items()},
        "blockout rebuild ms at 100 rooms": large["rebuild ms"],
        "cost per room at 100 rooms, as a ratio": large["rebuild ms"] / copies / blockout["rebuild ms"],
    }


def _measure_look(plan: Json, look: str, clock: Callable[[], float], export: bool = True) -> dict[str, float]:
    context: Any = bpy.context

    def milliseconds(action: Callable[[int], object], rounds: int) -> float:
        times = []
        for number in range(rounds):
            start = clock()
            action(number)
            context.view_layer.update()
            times.append(1000 * (clock() - start))
        return statistics.median(times)

    root: Object = add_root(context.scene.collection, "Benchmark")
    try:
        configure(root, look=look)
        show_plan(root, plan)
        meshes = [obj.data for obj in descendants(root) if obj.type == "MESH"]
        figures = {
            "triangles": float(sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes)),
            "rebuild ms": milliseconds(lambda step: configure(root, scale=1.01 + step / 100), _ROUNDS),
        }
        if export:
            with tempfile.TemporaryDirectory() as folder:
                figures["glb export ms"] = milliseconds(lambda _: export_house(context, root, Path(folder, "a.glb")), 3)
    finally:
        remove([root, *descendants(root)])
    return figures


def _tiled(plan: Json, copies: int) -> Json:
    """One plan that holds copies of another, side by side."""
    low, high = bounds([point for room in read_plan(plan).rooms for point in room.polygon])
    tiled: Json = {"rooms": [], "doors": [], "windows": []}
    for copy in range(copies):
        for key, items in tiled.items():
            items += [_copied(item, copy, (high - low).real + 3) for item in plan.get(key, [])]
    return tiled


def _copied(item: Json, copy: int, spacing: float) -> Json:
    changed = dict(item)
    for key in {"polygon", "segment"} & item.keys():
        changed[key] = [[x + copy * spacing, y] for x, y in item[key]]
    for key in {"id", "room"} & item.keys():
        changed[key] = f"{item[key]}_{copy}"
    if "between" in item:
        changed["between"] = [side if side == OUTSIDE else f"{side}_{copy}" for side in item["between"]]
    return changed
