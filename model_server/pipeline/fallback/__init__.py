"""The last resort: a plan laid out by rule. It is valid, but no model drew it.

Each storey is a rectangle. `slicing` cuts it in two again and again, along a planar embedding of the diagram so that
every door keeps a wall, until each part holds one room or a piece of one. `sizing` then moves the walls of all storeys
together.
"""

from model_server.pipeline.fallback.buildings import fallback_buildings

__all__ = ["fallback_buildings"]
