import pytest

from housediffusion_blender.catalog.player import FOLLOWERS, Player, suited_sizes, usual_player
from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.export.engines import engine_name
from housediffusion_blender.scene.design import settings_of
from housediffusion_blender.scene.settings import configure


@pytest.mark.parametrize("name", PRESETS)
def test_a_presets_sizes_suit_its_own_player_and_scale(name):
    preset = PRESETS[name].settings
    assert usual_player(preset, preset.scale) == Player.of(preset)
    assert suited_sizes(preset, Player.of(preset), preset.scale) == {key: getattr(preset, key) for key in FOLLOWERS}


def test_the_engine_changes_no_size(root):
    before = settings_of(root)
    configure(root, engine="unreal")
    assert settings_of(root) == before


def test_the_player_decides_doors_and_stairs_but_not_the_scale(root):
    configure(root, player_width=0.7, player_height=2.2)
    built = settings_of(root)
    assert (built.door_width, built.door_height, built.stair_width, built.storey_height) == (1.12, 2.55, 1.4, 3.25)
    assert (built.scale, engine_name(root)) == (1, "none")


def test_storeys_and_stairs_follow_the_scale_unless_set_by_hand(root):
    configure(root, scale=2)
    assert (settings_of(root).storey_height, settings_of(root).stair_width) == (4.0, 1.41)
    configure(root, storey_height=3.5, scale=1)
    assert (settings_of(root).storey_height, settings_of(root).stair_width) == (3.5, 1.0)


def test_a_game_preset_at_true_scale_gets_a_player_that_fits(root):
    configure(root, preset="godot", scale=1.6)
    assert (settings_of(root).player_width, settings_of(root).door_width) == (1.0, 1.6)
    configure(root, scale=1)
    built = settings_of(root)
    assert (built.player_width, built.door_width, built.storey_height, built.step_rise) == (0.5, 0.8, 2.8, 0.18)


def test_a_preset_resets_the_player(root):
    configure(root, player_width=0.7, scale=3, preset="unity")
    assert settings_of(root) == PRESETS["unity"].settings
