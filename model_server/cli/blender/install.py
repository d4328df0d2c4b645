"""Packing the add-on as a Blender extension that carries its server, and putting it into the user's Blender."""

import base64
import hashlib
import io
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from model_server import resources
from model_server.cli.blender.locate import find_blender
from model_server.console import messages
from model_server.errors import BadInput, Failure
from model_server.outputs import write_named

_NOT_SOURCES = {"__pycache__", "shipped", ".DS_Store"}
_SERVER_NOTE = "client/installed_by.txt"  # the add-on's client/program.py reads it
_PATIENCE = 300  # seconds


def write_zip(path: Path) -> None:
    """The same sources give the same bytes, and no path of this machine."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Name the zip, as in {path / 'housediffusion.zip'}.")
    write_named(path, _zipped(_contents()))


def install_addon(blender: Path | None) -> None:
    """Install and enable the add-on, with a note of where this installation's server is."""
    program = find_blender(blender)
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "housediffusion.zip"
        archive.write_bytes(_zipped({**_contents(), _SERVER_NOTE: _own_program().encode()}))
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
    messages.print(f"Installed into {program}. Restart Blender, press N in the 3D viewport and open HouseDiffusion.")


def _contents() -> dict[str, bytes]:
    top = {path.name: path.read_bytes() for path in (resources.MANIFEST, resources.LICENCE)}
    name, wheel = _server_wheel(top)
    return {**_sources(resources.ADDON), **top, f"server/{name}": wheel}


def _sources(package: Path, prefix: str = "") -> dict[str, bytes]:
    names = (path.relative_to(package) for path in sorted(package.rglob("*")) if path.is_file())
    wanted = (name for name in names if _NOT_SOURCES.isdisjoint(name.parts))
    return {prefix + name.as_posix(): (package / name).read_bytes() for name in wanted}


def _server_wheel(top: dict[str, bytes]) -> tuple[str, bytes]:
    """This installation as a wheel again, whether it came from one or runs from a checkout."""
    installed = distribution("housediffusion")
    stem = f"housediffusion-{installed.version}"
    shipped = {**top, f"weights/{resources.WEIGHTS.name}": resources.WEIGHTS.read_bytes()}
    information = {
        **{name: installed.read_text(name) or "" for name in ("METADATA", "entry_points.txt")},
        "WHEEL": "Wheel-Version: 1.0\nGenerator: housediffusion\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files = {
        **_sources(Path(resources.__file__).parent, "model_server/"),
        **_sources(resources.ADDON, "housediffusion_blender/"),
        **{f"model_server/shipped/{name}": content for name, content in shipped.items()},
        **{f"{stem}.dist-info/{name}": text.encode() for name, text in information.items()},
    }
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", _zipped(files)


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _zipped(contents: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            is_dense = name.endswith((".whl", ".safetensors"))
            archive.writestr(entry, content, zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _own_program() -> str:
    """The `housediffusion` that is running, else the one in this Python's environment."""
    for folder in (Path(sys.argv[0]).parent, sysconfig.get_path("scripts"), None):
        if found := shutil.which("housediffusion", path=folder):
            return str(Path(found).absolute())
    raise Failure("The housediffusion program was not found. Install the package with pip, then run this again.")
