import pytest

from tests.engines.programs import needs_node, run_node


@needs_node
@pytest.mark.parametrize("style", ["modern", "timber"])
def test_the_khronos_validator_accepts_a_styles_maps_and_tangents(house_file, style):
    assert run_node("validate.js", house_file("villa", "real", "finished", "--style", style)) == []
