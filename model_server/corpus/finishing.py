"""The last steps of every synthetic plan."""

from dataclasses import replace

from model_server.corpus.doorways import place_doors
from model_server.corpus.examples import Example, envelope_of
from model_server.floorplan.geometry import Tiling
from model_server.floorplan.layout import Conditioning, Layout

MOST_CORNERS = 28


def finished(tiling: Tiling, conditioning: Conditioning) -> Example | None:
    """A valid tiling with its doors and its envelope; None if it is too intricate, or a door has no place."""
    if max(map(len, tiling.loops)) > MOST_CORNERS:
        return None
    doors = place_doors(tiling, conditioning)
    if doors is None:
        return None
    bases = replace(conditioning, named_types={})  # all that the model knows
    return Example(bases, Layout(tiling.loops, doors, envelope_of(tiling, conditioning)), tiling.outline)
