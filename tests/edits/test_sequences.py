"""Random sequences of a designer's actions. After each, no edit is lost, nothing is doubled, and the export is right.

The test keeps its own account of what was done, and checks the scene against that and against the builder's parts.
HOUSEDIFFUSION_TEST_SEQUENCES plays more sequences than the usual few.
"""

import copy
import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, assume, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from housediffusion_blender.catalog.settings import Settings
from tests.edits import eyes, remote
from tests.edits.files import assert_alike, exported_meshes
from tests.house.inspection import Model

BLENDER = os.environ.get("HOUSEDIFFUSION_TEST_BLENDER")
SEQUENCES = int(os.environ.get("HOUSEDIFFUSION_TEST_SEQUENCES", "4"))
STEPS = 20
MOST_HOUSES = 3
ROOMS = ["living_room_1", "bathroom_1", "kitchen_1", "entrance_1"]  # the studio's
# A few parts get most of the attention, so that actions meet on one part.
FAVOURITES = ["living_room_1_walls", "living_room_1_floor", "bathroom_1_ceiling", "storey_0_roof"]
CHANGES = [
    *(("look", look) for look in ("finished", "blockout", "massing")),
    *(("preset", preset) for preset in ("real", "godot", "unreal")),
    *(("scale", scale) for scale in (1, 1.5)),
    *(("storey_height", height) for height in (2.8, 3.5)),
    *(("cutaway", cutaway) for cutaway in (True, False)),
]
picks = st.integers(0, 99)


@lru_cache(maxsize=64)
def _built(plan, house_settings):
    """The measures of each mesh that the builder makes."""
    model = Model(json.loads(plan), Settings(**json.loads(house_settings)))
    fans = {
        name: [face[[0, k - 1, k]] for face in faces for k in range(2, len(face))]
        for name, faces in model.faces.items()
    }
    return {name: eyes.measures(np.array(triangles)) for name, triangles in fans.items()}


def built(house):
    plain = {name: value for name, value in house["settings"].items() if name != "prop_choices"}
    return _built(house["plan"], json.dumps(plain))


def same_shape(first, second, tolerance):
    return second is not None and np.allclose(first, second, rtol=tolerance, atol=tolerance)


@dataclass
class Edit:
    part: str
    is_move: bool
    shape: list[float]  # of the built part that it was made on
    plan: str  # that it was last seen in
    has_rival: bool = False  # it may stay aside though it fits


@dataclass
class Account:
    """What has been done to one house."""

    edits: dict[int, Edit] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)
    dressed: set[str] = field(default_factory=set)
    smoothed: set[str] = field(default_factory=set)
    cut: set[str] = field(default_factory=set)
    painted: dict[tuple[str, str], str] = field(default_factory=dict)  # by part and look
    boxes: int = 0  # that hang from it, cutters included


ACTIONS = {}


def action(when=lambda _: True, **strategies):
    """Not a rule of its own: hypothesis leaves most rules out of each sequence, and a few sequences must mix all."""

    def register(method):
        ACTIONS[method.__name__] = when, st.fixed_dictionaries(strategies)
        return method

    return register


class Designer(RuleBasedStateMachine):
    def __init__(self, do, folder):
        super().__init__()
        self.do = do
        self.folder = folder
        self.accounts = {"House": Account()}
        self.history = []  # for each undo step: its number, and the accounts
        self.number = 0
        self.seen = None
        self.exported = None

    @property
    def house(self):
        return self.seen["houses"][self.seen["active"]]

    @property
    def account(self):
        return self.accounts[self.seen["active"]]

    def pick_part(self, pick, among=""):
        names = sorted(name for name in self.house["parts"] if among in name) or sorted(self.house["parts"])
        favourites = [name for name in FAVOURITES if name in names]
        names = favourites if favourites and pick < 60 else names
        return names[pick % len(names)]

    def step(self, action, *arguments, **options):
        self.number += 1
        self.do("begin_step")
        self.do(action, *arguments, **options)
        self.do("end_step", self.number)
        self.seen = self.do("look")

    def note_edit(self, name, is_move):
        edits = self.account.edits
        for number in self.house["parts"][name]["edits"]:
            if is_move and edits[number].is_move:  # moved again
                del edits[number]
        edits[self.number + 1] = Edit(name, is_move, built(self.house)[name], self.house["plan"])

    @initialize(first=st.tuples(picks, picks, picks, picks))
    def start(self, first):
        """With some edits, for the first actions to put at risk."""
        assume(any(first))  # hypothesis's first try is the simplest, which repeats one action
        self.do("start", "studio", 2)
        self.seen = self.do("look")
        self.reshape(first[0])
        self.move(first[1])
        self.dress(first[2])
        self.add_box(first[3], cuts=first[3] % 2)
        self.step("set_setting", "cutaway", True)

    @rule(data=st.data())
    def act(self, data):
        name = data.draw(st.sampled_from([name for name, (when, _) in ACTIONS.items() if when(self)]))
        getattr(self, name)(**data.draw(ACTIONS[name][1]))

    @action(pick=picks)
    def reshape(self, pick):
        self.note_edit(name := self.pick_part(pick), is_move=False)
        self.account.smoothed.discard(name)  # the new face is flat
        self.step("reshape", name, self.number + 1)

    @action(pick=picks)
    def move(self, pick):
        self.note_edit(name := self.pick_part(pick), is_move=True)
        self.step("move", name, self.number + 1)

    @action(when=lambda self: len(self.house["parts"]) > 2, pick=picks)
    def delete(self, pick):
        self.account.deleted.add(name := self.pick_part(pick))
        self.step("delete", name)

    @action(pick=picks)
    def delete_and_undo_at_once(self, pick):
        self.do("begin_step")
        self.do("click", self.pick_part(pick))
        self.step("delete_selected_and_undo")

    @action(pick=picks)
    def dress(self, pick):
        self.account.dressed.add(name := self.pick_part(pick))
        self.step("dress", name)

    @action(pick=picks, material=st.sampled_from(["Gold", "Moss"]))
    def paint(self, pick, material):
        name = self.pick_part(pick, among="floor")
        if "floor" in name:
            self.account.painted[name, self.house["settings"]["look"]] = material
        self.step("paint", name, material)

    @action()
    def smooth(self):
        self.account.smoothed |= self.house["parts"].keys()
        self.step("smooth_house")

    @action(pick=picks, cuts=st.booleans())
    def add_box(self, pick, cuts):
        name = self.pick_part(pick)
        area, *moments, _ = built(self.house)[name]
        middle = [moment / area + 0.11 for moment in moments]
        self.account.boxes += 1
        if cuts:
            self.account.cut.add(name)
            self.step("cut_hole", name, f"Cutter{self.number}", middle, "house")
        else:
            self.step("add_box", f"Box{self.number}", middle, parent=name)

    @action(turn=st.sampled_from([0, 0.8]), scale=st.sampled_from([(1, 1, 1), (2, 2, 2), (-1, 1, 1), (1, -1.5, 1)]))
    def place_house(self, turn, scale):
        self.step("place_house", (self.number, -7, 2), turn, scale)

    @action(change=st.sampled_from(CHANGES))
    def change_setting(self, change):
        self.step("set_setting", *change)

    @action(when=lambda self: self.house["variants"], pick=picks)
    def show_variant(self, pick):
        self.step("press", "show_variant", index=pick % len(self.house["variants"]))

    @action(when=lambda self: self.account.edits and self.house["variants"], pick=picks)
    def go_back_to_an_edits_variant(self, pick):
        plans = [edit.plan for edit in self.account.edits.values() if edit.plan in self.house["variants"]]
        plan = plans[pick % len(plans)] if plans else self.house["variants"][0]
        self.step("press", "show_variant", index=self.house["variants"].index(plan))

    @action(number=st.integers(0, 3))
    def generate(self, number):
        self.step("generate", seed=number)

    @action(room=st.sampled_from(ROOMS))
    def lock_and_reroll(self, room):
        self.step("lock_and_reroll", room)

    @action(room=st.sampled_from(ROOMS), side=st.integers(0, 3))
    def drag_wall(self, room, side):
        self.step("drag_wall", room, side)

    @action(when=lambda self: self.account.deleted, pick=picks)
    def restore(self, pick):
        name = sorted(self.account.deleted)[pick % len(self.account.deleted)]
        self.account.deleted.remove(name)
        self.step("press", "restore_parts", part=name)

    def edits_with_a_part(self):
        return [n for n, (name, _) in enumerate(self.house["set_aside"]) if name in self.house["parts"]]

    @action(when=edits_with_a_part, pick=picks)
    def bring_back(self, pick):
        indices = self.edits_with_a_part()
        name, numbers = self.house["set_aside"][index := indices[pick % len(indices)]]
        for number, edit in self.account.edits.items():
            if number in numbers:
                edit.shape, edit.has_rival = built(self.house)[name], False
            elif edit.part == name and same_shape(edit.shape, built(self.house)[name], 1e-3):
                edit.has_rival = True
        self.step("press", "bring_back_edit", index=index)
        assert sorted(self.house["parts"][name]["edits"]) == sorted(numbers)

    @action(when=lambda self: self.account.edits)
    def discard_edits(self):
        account = self.account
        for number in (number for described in self.house["parts"].values() for number in described["edits"]):
            del account.edits[number]
        for edit in account.edits.values():
            edit.has_rival |= edit.part in account.deleted
        account.deleted.clear()
        self.step("press", "discard_house_edits")

    @action(when=lambda self: len(self.accounts) == 1)
    def duplicate(self):
        account = copy.deepcopy(self.account)
        self.step("duplicate_all")
        assert self.seen["active"] not in self.accounts
        self.accounts[self.seen["active"]] = account

    @action(when=lambda self: len(self.accounts) < MOST_HOUSES)
    def batch(self):
        account = copy.deepcopy(self.account)
        account.edits, account.cut, account.boxes = {}, set(), 0
        self.step("press", "batch", count=1)
        (name,) = self.seen["houses"].keys() - self.accounts.keys()
        self.accounts[name] = account
        assert self.seen["houses"][name]["settings"] == self.house["settings"]

    @action(when=lambda self: len(self.accounts) > 1, pick=picks)
    def work_on_another_house(self, pick):
        self.step("work_on", sorted(self.accounts)[pick % len(self.accounts)])

    @action(when=lambda self: len(self.history) > 1)
    def undo(self):
        self.history.pop()
        number, self.accounts = self.history.pop()
        self.do("undo_to", number)
        self.seen = self.do("look")

    @action(link_first=st.booleans())
    def save_and_reopen(self, link_first):
        path, before = str(self.folder / "scene.blend"), self.seen
        if link_first:
            self.do("link", path, self.seen["active"])
            self.do("export", str(self.folder / "linked.glb"))
            assert_alike(exported_meshes(self.folder / "linked.glb"), self.exported)
        self.step("open_linked_file" if link_first else "reopen", path)
        self.history.clear()
        assert self.seen == before

    @invariant()
    def all_is_well(self):
        assert self.seen["houses"].keys() == self.accounts.keys()
        assert len(self.seen["others"]) == sum(account.boxes for account in self.accounts.values())
        for name, account in self.accounts.items():
            assert list(self.seen["others"].values()).count(name) == account.boxes
            check_parts(name, self.seen["houses"][name], account)
            check_edits(self.seen["houses"][name], account)
        self.do("export", str(self.folder / "house.glb"))
        self.exported = exported_meshes(self.folder / "house.glb")
        shown = self.do("viewport")
        assert_alike(self.exported, {name: each for name, each in shown.items() if not name.startswith("Cutter")})
        self.history.append((self.do("step_number"), copy.deepcopy(self.accounts)))


def check_parts(name, house, account):
    """The house is whole: each part is there once, as built unless it is edited, and with all that it was given."""
    expected = built(house)
    assert sorted(house["deleted"]) == sorted(account.deleted)
    assert house["parts"].keys() == expected.keys() - account.deleted
    for part, found in house["parts"].items():
        assert found["house"] == name
        assert found["edits"] or same_shape(found["measures"], expected[part], 1e-3), part
        assert ("Thick" in found["modifiers"], found["loot"] == 3) == (part in account.dressed,) * 2, part
        assert any(modifier.startswith("Cutter") for modifier in found["modifiers"]) == (part in account.cut), part
        assert found["is_smooth"] or found["edits"] or part not in account.smoothed, part
        if material := account.painted.get((part, house["settings"]["look"])):
            assert material in found["materials"], part


def check_edits(house, account):
    """Each edit is there once: on its part if that has the shape that it was made on, and else in the panel's list."""
    on_show = [(number, part) for part, found in house["parts"].items() for number in found["edits"]]
    set_aside = [(number, part) for part, numbers in house["set_aside"] for number in numbers]
    assert sorted(on_show + set_aside) == sorted((number, edit.part) for number, edit in account.edits.items())
    assert all(numbers for _, numbers in house["set_aside"])
    for number, edit in account.edits.items():
        shape = built(house).get(edit.part)
        if (number, edit.part) in on_show:
            assert same_shape(edit.shape, shape, 1e-3), edit.part
            edit.plan = house["plan"] if house["plan"] in house["variants"] else ""
        elif edit.part in house["parts"] and not house["parts"][edit.part]["edits"]:
            assert edit.has_rival or not same_shape(edit.shape, shape, 1e-9), edit.part
        assert not edit.plan or edit.plan in house["variants"], f"the variant of the edit to {edit.part} is gone"


def play(do, folder, first_seed):
    """Each sequence has a seed of its own. Those of one run would be much alike."""
    options = settings(max_examples=1, stateful_step_count=STEPS, phases=[Phase.generate])
    for number in range(first_seed, first_seed + SEQUENCES):
        run_state_machine_as_test(seed(number)(lambda: Designer(do, folder)), settings=options)


def test_in_the_bpy_module(ops, tmp_path):
    play(remote.call, tmp_path, first_seed=0)


@pytest.mark.skipif(not BLENDER, reason="needs Blender: set HOUSEDIFFUSION_TEST_BLENDER")
def test_in_blender(tmp_path):
    command = [BLENDER, "--background", "--factory-startup", "--python", Path(remote.__file__)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with_server = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])}
    with subprocess.Popen(command, env=with_server, **pipes, encoding="utf-8", errors="replace") as blender:

        def do(name, *arguments, **options):
            print(json.dumps([name, arguments, options]), file=blender.stdin, flush=True)
            said = []
            for line in blender.stdout:
                if line.startswith(remote.ANSWER):
                    answer = json.loads(line.removeprefix(remote.ANSWER))
                    assert "error" not in answer, answer["error"]
                    assert "housediffusion_blender" not in "".join(said), "".join(said)  # as a handler's traceback has
                    return answer["value"]
                said.append(line)
            pytest.fail(f"Blender crashed in {name}:\n{''.join(said)}")

        play(do, tmp_path, first_seed=1000)
        blender.stdin.close()
        blender.stdout.read()
