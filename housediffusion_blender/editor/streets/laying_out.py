"""From the selection to a street's empty plots."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import bpy
from mathutils import Vector

from ...catalog.presets import PRESETS
from ...client.steps import Failure
from ...plan.geometry.loops import Loop
from ...scene.paving import PAVEMENT, ROAD, Strip, pave, paving_of
from ...scene.plots import PlotRecord, add_plot, add_street, is_plot, mark_failed
from ...scene.records import root_above
from ...scene.tree import Object
from ...street.blocks import Face, plots_on
from ...street.brief import Brief
from ...street.plots import Land, Plot
from ...street.roads import Road, plots_along
from ..input_meshes import is_partly_selected
from . import sites
from .settings import UNPAVED, street_settings
from .terrain import Terrain, ground_under, heights_of

MOST_PLOTS = 2000
LONGEST_ROADS = 12_000.0  # metres, together
CLEAR_OF_OTHERS = 40.0  # metres from the last building to a new village's road
UNDER_THE_FRONTS = 1.0  # metres by which a pavement is wider, for terraces that stand back from a bend


@dataclass
class Site:
    """What was selected, in the plan's metres."""

    units: float  # of the scene, to a metre of the plan
    built: Land
    roads: list[Road] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)
    covered: list[Object] = field(default_factory=list)  # solids that the buildings take the place of
    ground: Object | None = None


def selected_sources(context: Any) -> tuple[list[Object], list[Object]]:
    """The curves and the meshes that a street would be made from."""
    ground = street_settings(context.scene).ground
    selected = [obj for obj in context.selected_objects if not (is_plot(obj) or paving_of(obj) or root_above(obj))]
    meshes = [obj for obj in selected if obj.type == "MESH"]
    if ground in meshes and ground.mode != "EDIT" and not is_partly_selected(ground.data):
        meshes.remove(ground)
    return [obj for obj in selected if obj.type == "CURVE"], meshes


def read_site(context: Any) -> Site:
    """With nothing selected, it adds a curve. Raises Failure if the selection holds no street, or too large a one."""
    scene = context.scene
    settings = street_settings(scene)
    units = PRESETS[settings.preset].settings.scale / scene.unit_settings.scale_length
    curves, meshes = selected_sources(context)
    if not (curves or meshes):
        curves = [sites.new_village_curve(scene.collection, _clear_of_buildings(scene, units), units)]
    site = Site(units, sites.built_land(scene, units))
    site.roads = [road for curve in curves for road in sites.roads_of(curve, units)]
    for obj in meshes:
        faces = list(islice(sites.faces_of(context, obj, units), MOST_PLOTS + 1))
        site.faces += faces
        if len(site.faces) > MOST_PLOTS:
            raise Failure(f"A street may have {MOST_PLOTS} plots. Select fewer faces.")
        if faces and sites.is_in_the_way(obj, faces):
            site.covered.append(obj)
    if not (site.roads or site.faces):
        raise Failure("The selection has no faces and no length. Select a curve, or the faces of a block.")
    if not site.faces and sum(road.length for road in site.roads) > LONGEST_ROADS:
        raise Failure(f"The roads may be {LONGEST_ROADS / 1000:g} km long together. Select fewer, or shorter ones.")
    used_up = [obj for obj in meshes if not is_partly_selected(obj.data)]
    is_there = settings.ground and settings.ground.users_scene
    site.ground = settings.ground if is_there else ground_under(context, _a_point_of(site) * units, units, used_up)
    return site


def find_plots(site: Site, brief: Brief, as_lots: bool, found: list[Plot]) -> Iterator[None]:
    """Work in small steps that fills `found`."""
    if site.faces:
        plots = plots_on(site.faces, as_lots, site.roads, brief, site.built)
    else:
        plots = plots_along(site.roads, brief, site.built)
    for plot in plots:
        if plot:
            found.append(plot)
        yield
    for plot in found:
        plot.party_walls = [] if plot.problem else site.built.party_walls(plot.outline)
        yield


def mark_out(scene: Any, site: Site, brief: Brief, plots: list[Plot], made: list[Object]) -> Iterator[None]:
    """Work in small steps that makes a street's collection, and puts an object for each plot into `made`."""
    settings = street_settings(scene)
    street = add_street(scene)
    is_paved = settings.surface != UNPAVED and not site.faces
    for obj in site.covered:
        obj.hide_set(True)
        obj.hide_render = True
    for number, plot in enumerate(plots, 1):
        party_walls = [_as_lists(plot.local(wall)) for wall in plot.party_walls]
        outline = _as_lists(plot.local(plot.outline))
        record = PlotRecord(
            number, outline, party_walls, settings.preset, site.units, plot.seed, plot.kind, plot.storeys
        )
        record.to_road = plot.to_road if is_paved and not brief.terraced else 0.0
        record.is_unfit = bool(plot.problem)
        obj = add_plot(street, record)
        obj.location = Vector((plot.origin.real, plot.origin.imag, plot.height)) * site.units
        obj.rotation_euler.z = cmath.phase(plot.east)
        obj.housediffusion_plot.ground = site.ground
        if plot.problem:
            mark_failed(obj, plot.problem)
        made.append(obj)
        yield
    if is_paved:
        height_at = heights_of(Terrain(bpy.context, site.ground) if site.ground else None, site.units)
        if brief.terraced:
            pavements = [Strip(road, brief.road_width + 2 * (brief.setback + UNDER_THE_FRONTS)) for road in site.roads]
            pave(street, PAVEMENT, "paving", pavements, height_at, site.units)
            yield
        pave(
            street,
            ROAD,
            settings.surface,
            [Strip(road, brief.road_width) for road in site.roads],
            height_at,
            site.units,
        )


def _clear_of_buildings(scene: Any, units: float) -> Vector:
    """The 3D cursor, or north of it where buildings are in the way."""
    spot = scene.cursor.location.copy()
    reach = 2 * CLEAR_OF_OTHERS * units
    for y in sorted(obj.location.y for obj in scene.objects if is_plot(obj) and abs(obj.location.x - spot.x) < reach):
        if -CLEAR_OF_OTHERS * units < y - spot.y < reach:
            spot.y = y + CLEAR_OF_OTHERS * units
    return spot


def _a_point_of(site: Site) -> complex:
    if site.faces:
        return sum(site.faces[0].outline) / len(site.faces[0].outline)
    return site.roads[0].at(site.roads[0].length / 2)[0]


def _as_lists(points: Loop) -> list[list[float]]:
    return [[round(point.real, 4) + 0.0, round(point.imag, 4) + 0.0] for point in points]
