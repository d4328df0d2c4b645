"""Outer walls thicken outwards, so a style's thick ones must leave room on the balconies."""

from dataclasses import replace

from ...catalog.settings import Settings
from ...catalog.styles import sets_the_sizes
from ...plan.geometry.loops import Loop, bounds, sides, unit
from ...plan.model import Plan

_SHARE = 0.18  # of the narrowest balcony, that a wall may take


def sparing_balconies(plan: Plan, settings: Settings) -> Settings:
    """With thinner outer walls if need be, but never thinner than usual. Party walls must meet the neighbour's."""
    widths = [_width(room.polygon) * settings.scale for room in plan.rooms if room.open_air]
    if not widths or plan.party_walls or not sets_the_sizes(settings):
        return settings
    thickest = max(round(_SHARE * min(widths) + settings.inner_depth, 2), Settings().outer_wall)
    return replace(settings, outer_wall=min(settings.outer_wall, thickest))


def _width(polygon: Loop) -> float:
    """Across its longest side."""
    start, end = max(sides(polygon), key=lambda side: abs(side[1] - side[0]))
    low, high = bounds([point / unit(end - start) for point in polygon])
    return (high - low).imag
