import pytest

from tests.engines.programs import needs_node, run_node

pytestmark = needs_node


@pytest.mark.parametrize("look", ["massing", "blockout", "finished"])
@pytest.mark.parametrize("preset", ["real", "godot", "unity", "unreal"])
def test_the_khronos_validator_has_no_error_or_warning(house_file, preset, look):
    assert run_node("validate.js", house_file("villa", preset, look)) == []


def test_a_spoilt_file_is_faulted(house_file, tmp_path):
    spoilt = tmp_path / "spoilt.glb"
    spoilt.write_bytes(house_file("villa", "real", "massing").read_bytes().replace(b'"NORMAL"', b'"NORMAX"'))
    assert "MESH_PRIMITIVE_INVALID_ATTRIBUTE" in {message["code"] for message in run_node("validate.js", spoilt)}


@pytest.mark.parametrize("options", [(), ("--distance-version",)])
def test_nor_for_a_furnished_house_in_a_style(house_file, options):
    house = house_file("flat", "real", "finished", "--engine", "godot", "--style", "brick", "--furnish", *options)
    assert run_node("validate.js", house) == []
