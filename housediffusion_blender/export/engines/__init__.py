"""The engines that a house can be exported for. Each is one module, and one line in the list."""

from importlib import import_module

from ...plan.errors import HouseError
from ...scene.tree import Object
from .engine import Engine

_MODULES = (
    "none",
    "godot",
    "unity",
    "unreal",
)
ENGINES: dict[str, Engine] = {name: import_module(f".{name}", __name__).ENGINE for name in _MODULES}


def engine_name(root: Object) -> str:
    """The engine that was chosen for a house, or else the one that its preset is named after."""
    settings = root.housediffusion_house
    return str(settings.engine or (settings.preset if settings.preset in ENGINES else "none"))


def engine_of(root: Object) -> Engine:
    """Raises HouseError for an engine that is not in the list."""
    name = engine_name(root)
    if name not in ENGINES:
        raise HouseError(f"There is no engine '{name}'. Choose one of {', '.join(ENGINES)}.")
    return ENGINES[name]
