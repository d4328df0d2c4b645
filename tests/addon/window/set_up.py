"""The sidebar with no server in sight: allow online access, press Set Up Server, cancel; then the doctor."""

import os
from pathlib import Path

import bpy
import driver as d
from stand_ins import stand_in_for_uv


def offer_a_uv_that_never_ends():
    environment, uv = d.addon("client.environment"), stand_in_for_uv(Path.cwd(), "exec /bin/sleep 600")
    environment.DOWNLOADS["machines"][environment.computer.kind()]["uv"] = uv


def steps():
    program, upkeep = d.addon("client.program"), d.addon("editor.upkeep").UPKEEP
    installed_by, program.INSTALLED_BY, os.environ["PATH"] = program.INSTALLED_BY, Path("nowhere"), ""
    offer_a_uv_that_never_ends()
    yield from d.open_sidebar()
    yield from d.screenshot("offline")
    yield from d.click((yield from d.find_button("userpref_allow_online")))
    yield from d.screenshot("set-up")
    yield from d.click((yield from d.find_button("set_up_server")))
    yield from d.until(lambda: upkeep.stage == "Preparing Python")
    yield from d.screenshot("setting-up")
    yield from d.click((yield from d.find_button("cancel_upkeep", across=0.84)))
    assert not upkeep.running
    bpy.context.preferences.system.use_online_access = False

    program.INSTALLED_BY = installed_by
    yield from d.press_button("doctor")
    yield from d.until(lambda: not upkeep.running)
    assert all(finding["ok"] for finding in upkeep.findings), upkeep.findings
    d.area().type = "PREFERENCES"
    bpy.context.preferences.active_section = "ADDONS"
    bpy.context.window_manager.addon_search = "HouseDiffusion"
    bpy.ops.preferences.addon_expand(module=d.addon("editor.connection").ADDON)
    yield from d.screenshot("preferences", wait=1.5)
