"""For any other program: the house alone."""

from .engine import Engine

ENGINE = Engine("None", "Metres with Y up, and no collision")
