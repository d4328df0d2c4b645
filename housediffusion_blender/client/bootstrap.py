"""A script that sets up the server's environment, in a process of its own and with the standard library alone.

It prints its stage and the bytes fetched several times a second. Once nobody reads them, it stops.
"""

import hashlib
import importlib.util
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

BEAT = 0.25  # seconds
COMPRESSION = 3  # of a wheel, about; uv unpacks them as they come


class Bootstrap:
    def __init__(self, order: dict[str, Any]) -> None:
        self.order, self.folder = order, Path(order["folder"])
        self.cache, self.scratch = self.folder / "cache", self.folder / "tmp"
        self.log = self.folder / "setup.log"

    def run(self) -> None:
        order, environment = self.order, self.folder / "env"
        self.log.unlink(missing_ok=True)
        self.cache.mkdir(exist_ok=True)
        uv = self.fetch_uv(**order["uv"])
        Path(order["marker"]).unlink(missing_ok=True)
        if environment.exists():  # an interrupted pip leaves half a package
            shutil.rmtree(environment)
        self.call(
            "python", uv, "venv", "--no-config", "--no-project", "--seed", "--python", order["python"], environment
        )
        python = Path(order["programs"], "python")
        pip = (python, "-m", "pip", "install", "--no-input", "--only-binary", ":all:")
        if order["backend"]:  # uv knows where PyTorch keeps its other builds
            options = ("--no-config", "--python", environment, "--torch-backend", order["backend"])
            self.call("torch", uv, "pip", "install", *options, order["torch"])
        else:
            self.call("torch", *pip, order["torch"])
        self.call("server", *pip, order["wheel"])
        self.call("trial", python, "-c", "import model_server.pipeline.generate, model_server.service.server")
        Path(order["marker"]).touch()
        for leftover in (self.cache, self.scratch):
            shutil.rmtree(leftover, ignore_errors=True)

    def fetch_uv(self, requirement: str, platform: str, sha256: str) -> Path:
        """uv finds a Python of the right kind, or downloads one. Blender's pip fetches it and installs nothing."""

        def whole_copy() -> Path | None:
            copies = self.cache.glob("uv-*.whl")
            return next((copy for copy in copies if hashlib.sha256(copy.read_bytes()).hexdigest() == sha256), None)

        if not whole_copy():
            if not importlib.util.find_spec("pip"):
                sys.exit("this Blender's Python has no pip to fetch uv with. Install your system's python3-pip.")
            for damaged in self.cache.glob("uv-*.whl"):
                damaged.unlink()
            options = ("--no-input", "--no-deps", "--platform", platform, "--dest", self.cache)
            self.call("uv", sys.executable, "-I", "-m", "pip", "download", *options, requirement)
        if not (wheel := whole_copy()):
            sys.exit("uv arrived damaged. Try again.")
        with zipfile.ZipFile(wheel) as archive:
            member = next(name for name in archive.namelist() if name.endswith(("/scripts/uv", "/scripts/uv.exe")))
            program = Path(archive.extract(member, self.cache))
        program.chmod(0o755)
        return program

    def call(self, stage: str, *command: str | Path) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(exist_ok=True)
        places = {
            "TMPDIR": self.scratch,  # where pip's downloads grow
            "PIP_CACHE_DIR": self.cache / "pip",
            "UV_CACHE_DIR": self.cache / "uv",
            "UV_PYTHON_INSTALL_DIR": self.folder / "python",
        }
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={**os.environ, "PIP_DISABLE_PIP_VERSION_CHECK": "1", **{k: str(v) for k, v in places.items()}},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        fetched = 0
        try:
            while process.returncode is None:
                with suppress(FileNotFoundError):
                    packed = sum(path.stat().st_size for path in self.scratch.glob("*/*.whl"))
                    unpacked = sum(path.stat().st_size for path in self.cache.glob("uv/.tmp*/**/*"))
                    fetched = max(fetched, packed + unpacked // COMPRESSION)
                report(stage, fetched)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(BEAT)
        finally:
            process.kill()
        if process.returncode:
            lines = self.log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
            cause = next((line for line in reversed(lines) if "error" in line.lower()), f"status {process.returncode}")
            sys.exit(f"{cause.strip().rstrip('.')}. The whole story is in {self.log}")


def report(stage: str, fetched: int) -> None:
    os.write(sys.stdout.fileno(), f"{stage} {fetched}\n".encode())


def main(order: dict[str, Any]) -> None:
    try:
        Path(order["folder"]).mkdir(parents=True, exist_ok=True)
        # A lock that every system has, and that a killed process gives up.
        with closing(sqlite3.connect(Path(order["folder"], "lock"), timeout=3)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            Bootstrap(order).run()
    except sqlite3.OperationalError as error:
        sys.exit("another Blender is setting it up." if "locked" in str(error) else f"{order['folder']}: {error}.")
    except OSError as error:
        sys.exit(f"{error.filename or order['folder']}: {error.strerror}.")


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
