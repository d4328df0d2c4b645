"""What only Windows does, imitated."""

import errno
import os
import tempfile
from types import SimpleNamespace

import bpy  # noqa: F401 (it provides mathutils)
import pytest

from housediffusion_blender.export.writing import drafted
from housediffusion_blender.plan.errors import HouseError


def test_a_folder_that_denies_writing_is_refused_at_once(tmp_path, monkeypatch):
    """Windows says that any folder may be written in, so `tempfile` takes each denial for a name that is taken."""
    tries = []

    def deny(path, *_):
        tries.append(path)
        assert len(tries) < 10
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", deny)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    with pytest.raises(HouseError, match="cannot be written: Access is denied"), drafted(tmp_path / "house.glb"):
        pass
