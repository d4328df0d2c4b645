"""Packing the add-on as a Blender extension, and putting it into the user's Blender."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

from model_server import resources
from model_server.blender.locate import find_blender
from model_server.errors import BadInput, Failure
from model_server.files import replacing

_SHIPPED_SUFFIXES = {".py", ".json"}
_SERVER_NOTE = "client/installed_by.txt"  # the add-on's client/program.py reads it
_PATIENCE = 300  # seconds


def write_zip(path: Path) -> None:
    """The same sources give the same bytes, and no path of this machine."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Name the zip, as in {path / 'housediffusion.zip'}.")
    try:
        _write(path, _contents())
    except OSError as error:
        raise BadInput(f"{path} could not be written: {error.strerror}.") from error


def install_addon(blender: Path | None) -> None:
    """Install and enable the add-on, with a note of where this installation's server is."""
    program = find_blender(blender)
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "housediffusion.zip"
        _write(archive, {**_contents(), _SERVER_NOTE: _own_program().encode()})
        command = [str(program), "--command", "extension", "install-file", "-r", "user_default", "-e", str(archive)]
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(f"{program} could not be run: {error}") from error
    lines = (done.stdout + done.stderr).strip().splitlines()
    # Blender's exit status is 0 after some failed installations.
    if done.returncode or not any('nstalled "housediffusion"' in line for line in lines):
        said = " ".join(lines[-3:]) or "nothing"
        raise Failure(f"{program} did not install the add-on, which needs Blender 4.2 or later. It said: {said}")


def _contents() -> dict[str, bytes]:
    files = {
        path.relative_to(resources.ADDON).as_posix(): path
        for path in resources.ADDON.rglob("*")
        if path.suffix in _SHIPPED_SUFFIXES
    }
    files |= {path.name: path for path in (resources.MANIFEST, resources.LICENCE)}
    return {name: path.read_bytes() for name, path in sorted(files.items())}


def _write(path: Path, contents: dict[str, bytes]) -> None:
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _own_program() -> str:
    """The `housediffusion` that is running, else the one in this Python's environment."""
    for folder in (Path(sys.argv[0]).parent, sysconfig.get_path("scripts"), None):
        if found := shutil.which("housediffusion", path=folder):
            return str(Path(found).absolute())
    raise Failure("The housediffusion program was not found. Install the package with pip, then run this again.")
