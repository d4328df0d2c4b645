"""ResPlan: a pickled list of flats. Nothing that the pickle names is imported or run."""

import pickle
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import shapely

from model_server.errors import BadInput
from model_server.importers.dwelling import Dropped, Dwelling

TYPES = {
    "living": "living_room",
    "kitchen": "kitchen",
    "bedroom": "bedroom",
    "bathroom": "bathroom",
    "balcony": "balcony",
    "storage": "storage",
    "stair": "stairs",
}
MOST_METRES_PER_UNIT = 10


class _Inert:
    """Stands in for an object that the pickle describes, and only keeps its arguments."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        pass


def _number(dtype: _Inert, data: bytes) -> float:
    """Stands in for numpy's own reader of scalars."""
    if (code := dtype.arguments[0]) not in ("f4", "f8", "i4", "i8"):
        raise pickle.UnpicklingError(f"it holds a number of type {code!r}")
    return float(np.frombuffer(data, f"<{code}")[0])


class _Unpickler(pickle.Unpickler):
    """Allows shapes and numbers, and ignores graphs."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("shapely.io", "from_wkb"):
            return lambda data: shapely.from_wkb(data)
        if name == "scalar" and module in ("numpy.core.multiarray", "numpy._core.multiarray"):
            return _number
        if (module, name) == ("numpy", "dtype") or module.startswith("networkx.classes."):
            return type(name, (_Inert,), {})
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not allowed")


def read(path: Path) -> Iterator[Dwelling | Dropped]:
    """The flats of ResPlan.pkl, or of the zip that holds it."""
    try:
        with _opened(path) as file:
            flats = list(_Unpickler(file).load())
    except OSError:
        raise
    except Exception as error:  # a damaged pickle can raise almost anything
        raise BadInput(f"{path}: this is not a ResPlan pickle: {error}. Download it again.") from error
    for number, flat in enumerate(flats):
        try:
            yield _dwelling(flat, number)
        except (LookupError, TypeError, AttributeError, ArithmeticError, ValueError):
            yield Dropped("it has no area, or lacks a part")


def _opened(path: Path) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        return path.open("rb")
    with zipfile.ZipFile(path) as archive:
        return archive.open(next(name for name in archive.namelist() if name.endswith("ResPlan.pkl")))


def _dwelling(flat: dict[str, Any], number: int) -> Dwelling:
    scale = float(np.sqrt(flat["area"] / flat["inner"].area))
    if not 0 < scale < MOST_METRES_PER_UNIT:
        raise ValueError("the flat's area gives no scale")

    def parts(key: str) -> list[Any]:
        shapes = shapely.transform(shapely.get_parts(flat.get(key)), lambda points: points * scale)
        return [shape for shape in shapes if isinstance(shape, shapely.Polygon)]

    rooms = [(kind, shape) for key, kind in TYPES.items() for shape in parts(key)]
    return Dwelling(f"resplan-{flat.get('id', number)}", rooms, parts("door"), parts("front_door"))
