"""How large a plan may be, and how exact it has to be. Lengths are metres."""

VERSION = 1  # of the plan format
STOREYS = range(-3, 30)
FARTHEST = 10_000.0  # from the origin, on each axis: beyond it, Blender's single precision loses millimetres
MAX_CORNERS = 4_000  # of all the rooms of a storey
MAX_OPENINGS = 40_000  # doors and windows

TOLERANCE = 0.003  # points of a plan that lie this close are the same
OFF_THE_WALL = 0.06  # an opening whose middle is farther from a wall is not in it
