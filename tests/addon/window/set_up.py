"""The sidebar with no server in sight: allow online access, press Set Up Server, cancel; then the doctor."""

import hashlib
import os
import zipfile
from pathlib import Path

import bpy
import driver as d


def offer_a_uv_that_never_ends():
    wheel, environment = Path("uv.whl").resolve(), d.addon("client.environment")
    with zipfile.ZipFile(wheel, "w") as contents:
        contents.writestr("uv-0.data/scripts/uv", "#!/bin/sh\nexec /bin/sleep 600\n")
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    environment.DOWNLOADS["machines"][environment.machine()]["uv"] = {"url": wheel.as_uri(), "sha256": digest}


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
