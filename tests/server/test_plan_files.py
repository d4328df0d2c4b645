"""What commands do to the files in their folder, and `generate` to the other diagrams when one fails."""

import json
import shutil

import pytest

from model_server.cli import batches
from model_server.cli.plan_files import generate_files
from model_server.errors import BadInput
from model_server.outputs import RECORDS, Outputs, write_named
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Outcome
from model_server.resources import WEIGHTS

HUT = {"rooms": [{"id": "a", "type": "living_room"}, {"id": "b", "type": "kitchen"}], "doors": [["a", "b"]]}
LARGER_HUT = {"rooms": [*HUT["rooms"], {"id": "c", "type": "bedroom"}], "doors": [["a", "b"], ["a", "c"]]}


@pytest.fixture
def generate(tmp_path):
    """Saves a diagram under each name, and runs the command on them all."""

    def run(*names, diagram=HUT, out="out", count=2):
        paths = [tmp_path / name for name in names or ["house.json"]]
        for path in paths:
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps(diagram))
        return generate_files(paths, tmp_path / out, count, WEIGHTS, None)

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def names(stem, count, ending=""):
    return {f"{stem}-{number}.{kind}{ending}" for number in range(1, count + 1) for kind in ("json", "svg")}


@pytest.mark.parametrize("name", ["house-2.json", "house-1.svg"])
def test_a_file_of_the_users_is_never_overwritten(generate, tmp_path, capsys, name):
    (tmp_path / name).write_text(json.dumps(LARGER_HUT))
    assert generate("house.json", "shed.json", out=".") == 2
    assert f"{name} would be overwritten" in capsys.readouterr().err
    assert json.loads((tmp_path / name).read_text()) == LARGER_HUT
    assert set(contents(tmp_path)) == {name, "house.json", "shed.json", *names("shed", 2)}


def test_an_edited_diagram_replaces_all_its_earlier_plans(generate, out):
    generate(count=3)
    assert generate(diagram=LARGER_HUT, count=1) == 0
    assert set(contents(out)) == names("house", 1)
    assert len(json.loads(contents(out)["house-1.json"])["rooms"]) == 3


@pytest.mark.parametrize("name", ["house-2.json", "house-2.svg"])
def test_a_file_that_the_user_has_changed_is_theirs(generate, out, name):
    generate()
    (out / name).write_bytes((out / name).read_bytes().replace(b"1", b"2", 1))
    before = contents(out)
    assert generate(diagram=LARGER_HUT) == 2
    assert contents(out) == before
    assert generate(diagram=LARGER_HUT, count=1) == 0
    assert set(contents(out)) == {name, *names("house", 1)}
    assert contents(out)[name] == before[name]


def test_another_diagram_of_the_same_name_replaces_nothing(generate, out, capsys):
    generate()
    before = contents(out)
    assert generate("other/house.json", diagram=LARGER_HUT) == 2
    assert f"was made from {out.parent / 'house.json'}" in capsys.readouterr().err
    assert generate("other/house.json", diagram={}) == 2
    assert contents(out) == before
    for name in before:
        (out / name).unlink()
    assert generate("other/house.json") == generate("other/house.json") == 0


def test_a_project_may_move_and_have_its_line_ends_changed(generate, tmp_path):
    generate("first/house.json", out="first/plans")
    shutil.move(tmp_path / "first", tmp_path / "second")
    for path in (tmp_path / "second/plans").rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert generate("second/house.json", out="second/plans", count=1) == 0
    assert set(contents(tmp_path / "second/plans")) == names("house", 1)


@pytest.mark.parametrize("failure", ["refused", "no plan", "error"])
def test_a_failed_run_sets_earlier_plans_aside_until_one_succeeds(generate, out, monkeypatch, capsys, failure):
    generate()
    before = contents(out)
    with monkeypatch.context() as patch:
        patch.setattr(Generator, "generate", lambda *_: Outcome([], "None.") if failure == "no plan" else 1 / 0)
        for _ in range(2):
            assert generate(diagram={} if failure == "refused" else LARGER_HUT)
    assert contents(out) == {f"{name}.old": content for name, content in before.items()}
    assert "now end in .old" in capsys.readouterr().err
    assert generate(count=1) == 0
    assert set(contents(out)) == names("house", 1)


def test_a_run_that_cannot_load_its_weights_sets_earlier_plans_aside_too(generate, out, tmp_path):
    generate()
    with pytest.raises(BadInput, match="weights"):
        generate_files([tmp_path / "house.json"], out, 2, tmp_path / "gone", None)
    assert set(contents(out)) == names("house", 2, ".old")


def test_doors_listed_both_ways_are_drawn_and_noted(generate, capsys):
    assert generate(diagram=HUT | {"doors": [["a", "b"], ["b", "a"]]}, count=1) == 0
    assert "house.json: A door is listed in both directions" in capsys.readouterr().err


def test_a_named_file_replaces_our_own_and_keeps_any_other(tmp_path, capsys):
    path = tmp_path / "house.blend"
    path.touch()
    for content in (b"first", b"second"):
        write_named(path, content, {"wood.png": b"wood"})
    write_named(tmp_path / "shed.blend", b"shed", {"wood.png": b"wood"})
    assert not capsys.readouterr().err
    for edit in (b"edited", b"edited again"):
        path.write_bytes(edit)
        write_named(path, b"third")
    assert "kept as house.blend.old" in capsys.readouterr().err
    assert contents(tmp_path) == {
        "house.blend": b"third",
        "house.blend.old": b"edited",
        "house.blend.2.old": b"edited again",
        "shed.blend": b"shed",
        "wood.png": b"wood",
    }


def test_the_users_own_backup_is_kept(generate, out):
    generate()
    (out / "house-1.json.old").write_text("mine")
    assert generate() == 0
    assert set(contents(out)) == {"house-1.json.old", *names("house", 2)}
    assert contents(out)["house-1.json.old"] == b"mine"


@pytest.mark.parametrize(
    ("owner", "function", "written"),
    [(Generator, "generate", set()), (batches, "draw_plan", names("a", 2) - {"a-1.svg"}), (Outputs, "write", set())],
)
def test_any_failure_stops_one_diagram_alone(generate, out, monkeypatch, capsys, owner, function, written):
    def fail_once(*_):
        monkeypatch.undo()
        raise IndexError("a fault")

    monkeypatch.setattr(owner, function, fail_once)
    assert generate("a.json", "b.json") == 1
    assert set(contents(out)) == written | names("b", 2)
    (line,) = capsys.readouterr().err.splitlines()
    assert "a.json: " in line
    assert "IndexError: a fault" in line


def test_a_damaged_record_loses_nothing_and_reaches_nothing_outside_its_folder(generate, out, tmp_path):
    generate()
    (record,) = (out / RECORDS).iterdir()
    shutil.copy(out / "house-2.json", tmp_path)
    record.write_bytes(record.read_bytes().replace(b'"house-2.json', b'"../house-2.json') + b'["cut \xff')
    assert generate(count=1) == 0
    assert (tmp_path / "house-2.json").read_bytes() == contents(out)["house-2.json"]
