"""What it costs to build and export a house."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from housediffusion_blender.catalog.settings import PLAIN
from housediffusion_blender.catalog.styles import STYLES
from housediffusion_blender.export.writing import export_house
from housediffusion_blender.plan.geometry.loops import bounds
from housediffusion_blender.plan.model import OUTSIDE
from housediffusion_blender.plan.reading import Json, read_plan
from housediffusion_blender.scene import register, unregister
from housediffusion_blender.scene.roots import add_root, show_plan
from housediffusion_blender.scene.settings import configure
from housediffusion_blender.scene.tree import Object, descendants, remove
from model_server.cli.benchmark.clock import seconds, summary

LARGE_ROOMS = 100
GAP = 3  # metres between the copies that make up the large house
SLIDER_STEP = 0.01


def measure(plan: Json, repeats: int) -> Json:
    """Named figures for a plan. A rebuild is one step of a slider that changes every mesh."""
    registered = hasattr(bpy.types.Object, "housediffusion_house")
    if not registered:
        register()
    try:
        copies = max(round(LARGE_ROOMS / len(plan["rooms"])), 1)
        large = _tiled(plan, copies)
        return {
            "blockout": _measure_look(plan, repeats, look="blockout"),
            "finished": _measure_look(plan, repeats, look="finished"),
            **{
                style: _measure_look(plan, repeats, with_export=False, style=style)
                for style in STYLES
                if style != PLAIN
            },
            "furnished": _measure_look(plan, repeats, look="finished", furnish=True),
            "large_blockout": _measure_look(large, repeats, with_export=False, look="blockout"),
            "large_furnished": _measure_look(large, repeats, with_export=False, look="finished", furnish=True),
        }
    finally:
        if not registered:
            unregister()


def _measure_look(plan: Json, repeats: int, with_export: bool = True, **settings: Any) -> Json:
    context: Any = bpy.context
    root: Object = add_root(context.scene.collection, "Benchmark")

    def rebuild(step: int) -> None:
        configure(root, scale=1 + SLIDER_STEP * (step + 1))
        context.view_layer.update()

    try:
        configure(root, **settings)
        show_plan(root, plan)
        meshes = [obj.data for obj in descendants(root) if obj.type == "MESH"]
        figures = {
            "rooms": len(plan["rooms"]),
            "triangles": sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes),
            "rebuild": summary(seconds(rebuild, range(repeats))),
        }
        if with_export:
            with tempfile.TemporaryDirectory() as folder:
                paths = [Path(folder, f"{number}.glb") for number in range(repeats)]
                figures["export_glb"] = summary(seconds(lambda path: export_house(context, root, path), paths))
    finally:
        remove([root, *descendants(root)])
    return figures


def _tiled(plan: Json, copies: int) -> Json:
    """One plan that holds copies of another, side by side."""
    low, high = bounds([point for room in read_plan(plan).rooms for point in room.polygon])
    tiled: Json = {"rooms": [], "doors": [], "windows": []}
    for copy in range(copies):
        for key, items in tiled.items():
            items += [_copied(item, copy, (high - low).real + GAP) for item in plan.get(key, [])]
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
