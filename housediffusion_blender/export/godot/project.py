"""Writing houses into a Godot project, new or old.

project.godot           written once, and the user's from then on
houses/NAME.tscn        the same: the level, with sun, sky and player
houses/NAME/            the houses, their ground, and site.tscn, which places them
addons/housediffusion/  the scripts
"""

import json
from collections.abc import Generator, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from string import Template
from typing import Any

from mathutils import Matrix

from ...catalog.player import Player
from ...catalog.styles import ground_level
from ...house.naming import Names
from ...plan.errors import HouseError
from ...plan.geometry.loops import Loop
from ...plan.model import OUTSIDE
from ...scene.design import settings_of
from ...scene.tree import Object, place_in
from ..engines import ENGINES
from ..formats import FORMATS
from ..frames import lengths_of, standing_place, stretch_of
from ..ground import before_the_door, floor_plan_of, set_down, stage_ground
from ..markers import SCHEMA
from ..options import USUAL, ExportOptions
from ..stage import new_stage
from ..writing import file_stem, scratch_beside, staged, write_stage
from .folder import ProjectFolder

PROJECT_FILE = "project.godot"

_SCRIPTS = Path(__file__).with_name("scripts")
_TEMPLATES = Path(__file__).with_name("templates")
_MODELS = (".glb", ".gltf")
_Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


@dataclass(frozen=True)
class Level:
    """What was written."""

    project: Path  # its folder
    scene: str  # as Godot names it
    notes: list[str] = field(default_factory=list)


def is_project(path: Path) -> bool:
    return path.name.lower() == PROJECT_FILE


def write_house_project(context: Any, root: Object, path: Path, options: ExportOptions = USUAL) -> Level:
    """One house about its own origin, on flat ground."""
    name = file_stem(root).lower()
    with scratch_beside(path) as drafts:
        site = _Site(context, drafts, options)
        site.add_house(root, f"{name}.glb", Matrix(), stretch_of(root))
        site.add_ground(None, ())
        return site.install(path.parent, name)


def write_project(
    context: Any,
    roots: Iterable[Object],
    path: Path,
    name: str,
    ground: Object | None,
    options: ExportOptions,
    scenery: Sequence[Object] = (),
) -> Generator[None, None, Level]:
    """Many houses where they stand, in a step for each. The player starts before the first front door.

    They are .gltf files, which share their textures.
    """
    with scratch_beside(path) as drafts:
        site, names = _Site(context, drafts, options), Names()
        for root in roots:
            file_name = f"{names.claim(file_stem(root).lower())}.gltf"
            site.add_house(root, file_name, standing_place(root, 1.0), place_in(None, root))
            site.start = site.start or before_the_door(root, place_in(None, root))
            yield
        site.add_ground(ground, scenery)
        return site.install(path.parent, name)


class _Site:
    """Its files are drafts until they are installed, so an export that stops leaves the project as it was."""

    def __init__(self, context: Any, drafts: Path, options: ExportOptions) -> None:
        self.start: Matrix | None = None  # of the player, if not that of a house
        self._context = context
        self._drafts = drafts
        self._options = options
        self._places: dict[str, Matrix] = {}  # of each model, by its file's name
        self._holes: list[Loop] = []
        self._levels: list[float] = []  # of the ground that each house expects
        self._player: Player | None = None

    def add_house(self, root: Object, file_name: str, place: Matrix, in_the_world: Matrix) -> None:
        """`place` is in metres and unscaled. `in_the_world` is the whole of it, in the scene's units."""
        draft = self._drafts / file_name
        with staged(self._context, root, ENGINES["godot"], FORMATS[draft.suffix], self._options) as stage:
            write_stage(self._context, stage, draft, ENGINES["godot"])
        self._places[file_name] = place
        self._holes += floor_plan_of(root, in_the_world)
        self._levels.append(place.translation.z + ground_level(settings_of(root)) * lengths_of(in_the_world)[2])
        self._player = self._player or Player.of(settings_of(root))

    def add_ground(self, ground: Object | None, scenery: Sequence[Object]) -> None:
        if not self._player:
            raise HouseError("There is no house to export.")
        draft = self._drafts / "_ground.glb"
        with new_stage(1.0) as stage:
            grounds = [ground or max(self._levels), *scenery]
            marker = stage_ground(self._context, stage, grounds, self._holes, ENGINES["godot"])
            marker["player_width"], marker["player_height"] = self._player.width, self._player.height
            if self.start:
                place = set_down(self.start, marker.children)
                start = stage.add("player_start")
                start.matrix_basis = place
                properties = {"marker": "player_start", "connections": [OUTSIDE], **asdict(self._player)}
                start.id_properties_ensure().update(properties)
            write_stage(self._context, stage, draft, ENGINES["godot"])
        self._places = {draft.name: Matrix(), **self._places}  # the first start is the one that is taken

    def install(self, top: Path, name: str) -> Level:
        folder, home = ProjectFolder(top), f"houses/{name}"
        (self._drafts / "site.tscn").write_bytes(self._scene(home).encode())
        drafts = {f"{home}/{draft.name}": draft for draft in sorted(self._drafts.iterdir())}
        try:
            for script in (*sorted(_SCRIPTS.glob("*.gd")), SCHEMA):
                folder.update(f"addons/housediffusion/{script.name}", script.read_bytes())
            for file_name, draft in drafts.items():
                if draft.suffix in _MODELS:
                    folder.start(f"{file_name}.import", _filled("model.import", name))
                folder.replace(file_name, draft.read_bytes())
            folder.remove_all_but(home, set(drafts))
            folder.start(f"{home}.tscn", _filled("level.tscn", name))
            folder.start(PROJECT_FILE, _filled("settings.godot", name))
        finally:
            folder.save_record()
        return Level(top, f"res://{home}.tscn", folder.notes)

    def _scene(self, home: str) -> str:
        resources, nodes = [], []
        for number, (file_name, place) in enumerate(self._places.items()):
            path, node = _quoted(f"res://{home}/{file_name}"), _quoted(Path(file_name).stem)
            resources.append(f'[ext_resource type="PackedScene" path={path} id="{number}"]')
            nodes.append(f'[node name={node} parent="." instance=ExtResource("{number}")]\n{_transform(place)}')
        return "\n\n".join(["[gd_scene format=3]", *resources, '[node name="Site" type="Node3D"]', *nodes]) + "\n"


def _filled(template: str, name: str) -> bytes:
    """The name is a file's stem, and so holds nothing that needs quoting."""
    return Template((_TEMPLATES / template).read_text(encoding="utf-8")).substitute(name=name).encode()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _transform(place: Matrix) -> str:
    turned = _Y_UP @ place @ _Y_UP.transposed()
    numbers = [*turned[0][:3], *turned[1][:3], *turned[2][:3], *turned.translation[:]]
    return f"transform = Transform3D({', '.join(f'{number:.6f}' for number in numbers)})"
