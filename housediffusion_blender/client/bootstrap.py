"""A script that sets up or removes the server's environment, in its own process and with the standard library alone.

Its arguments are the server's folder and a recipe as JSON; with null it removes the folder. It prints its stage
and the bytes fetched several times a second. Once nobody reads them, it stops.
"""

import errno
import hashlib
import importlib.util
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

REPORT_SECONDS = 0.25
RELEASE_SECONDS = 3  # for another process to let go of the folder
COMPRESSION = 3  # of a wheel, about; uv unpacks them as they come
DISK_PER_DOWNLOAD = 4  # the downloads, and what they unpack to
FULL_DISK_BYTES = 200e6
TRIAL = "import model_server.service.server, model_server.cli.doctor as doctor; doctor.draw_trial_plan()"

CURES = {
    "download": "Check the internet connection, and that a proxy or firewall lets Blender through. Then try again.",
    "disk": "Free some space on that disk, and try again.",
    "folder": "See that you may write there and that security software does not block it, and try again.",
    "in use": "Close any other Blender that uses the server, and try again.",
    "long paths": 'Switch on "Enable long paths" in Windows\' settings, and try again.',
    "no pip": "Install your system's python3-pip, and try again.",
    "runtime": "Install the latest Microsoft Visual C++ Redistributable for x64, and try again.",
    "trial": "See that security software does not block the server's folder, and try again.",
}


class SetUpFailure(Exception):
    def __init__(self, cause: str, *cures: str) -> None:
        super().__init__(" ".join([f"{cause.rstrip('.')}.", *(CURES[cure] for cure in cures)]))


class Bootstrap:
    """One set-up. What can be known to fail is found before the large downloads."""

    def __init__(self, folder: Path, recipe: dict[str, Any]) -> None:
        self.folder = folder
        self.recipe = recipe
        self.environment = folder / "env"
        self.python = folder / recipe["programs"] / "python"
        self.marker = folder / recipe["marker"]
        self.cache = folder / "cache"
        self.scratch = folder / "tmp"
        self.log = folder / "setup.log"

    def run(self) -> None:
        """The marker is written last, so only a server that has drawn a plan counts as set up."""
        self.log.unlink(missing_ok=True)
        self.cache.mkdir(exist_ok=True)
        with self._replacing_environment():
            self._check_space()
            self._check_path_length()
            uv = self._fetch_uv(**self.recipe["uv"])
            self._prepare_python(uv)
            self._install_torch(uv)
            self._pip_install("server", self.recipe["wheel"])
            cures = ["runtime", "trial"] if self.recipe["libraries"] else ["trial"]
            self._call("trial", [self.python, "-c", TRIAL], *cures)
            self.marker.write_text(self.recipe["build"], encoding="utf-8")
        remove_tree(self.cache)
        remove_tree(self.scratch)

    @contextmanager
    def _replacing_environment(self) -> Iterator[None]:
        """A working environment comes back if the block fails. An outdated or half-made one goes at once."""
        earlier = self.folder / "earlier"
        works = self.marker.exists()
        move_away(self.environment, earlier)
        if not works:
            remove_tree(earlier)
        try:
            yield
        except BaseException:
            remove_tree(self.environment)
            if works:
                earlier.rename(self.environment)
            raise
        remove_tree(earlier)

    def _check_space(self) -> None:
        kept = sum(path.stat().st_size for path in _long(self.cache).rglob("*") if path.is_file())
        needed = DISK_PER_DOWNLOAD * sum(self.recipe["megabytes"].values()) * 1e6 - kept
        free = shutil.disk_usage(self.folder).free
        if free < needed:
            raise SetUpFailure(
                f"it needs {needed / 1e9:.1f} GB in {self.folder}, and {free / 1e9:.1f} are free", "disk"
            )

    def _check_path_length(self) -> None:
        """Only Windows has a limit that matters, and a setting lifts it, so a path of that length is tried."""
        half = self.recipe["longest_path"] // 2
        probe = self.environment / ("x" * half) / ("x" * (self.recipe["longest_path"] - half - 1))
        probe.parent.parent.mkdir()
        try:
            probe.parent.mkdir()
            probe.touch()
        except OSError:
            raise SetUpFailure(f"PyTorch's paths would be too long in {self.folder}", "long paths") from None
        finally:
            remove_tree(self.environment)

    def _fetch_uv(self, requirement: str, platform: str, sha256: str) -> Path:
        """uv finds a Python of the right kind, or downloads one. Blender's pip fetches it and installs nothing."""

        def whole_copy() -> Path | None:
            copies = self.cache.glob("uv-*.whl")
            return next((copy for copy in copies if hashlib.sha256(copy.read_bytes()).hexdigest() == sha256), None)

        if not whole_copy():
            if not importlib.util.find_spec("pip"):
                raise SetUpFailure("this Blender's Python has no pip to fetch uv with", "no pip")
            for damaged in self.cache.glob("uv-*.whl"):
                damaged.unlink()
            options = ["--no-input", "--no-deps", "--platform", platform, "--dest", str(self.cache)]
            if importlib.util.find_spec("pip._vendor.truststore"):  # pip 23.3 can trust the system's certificates
                options.append("--use-feature=truststore")
            self._call("uv", [sys.executable, "-I", "-m", "pip", "download", *options, requirement], "download")
        if not (wheel := whole_copy()):
            raise SetUpFailure("uv arrived damaged", "download")
        with zipfile.ZipFile(wheel) as archive:
            member = next(name for name in archive.namelist() if name.endswith(("/scripts/uv", "/scripts/uv.exe")))
            program = Path(archive.extract(member, self.cache))
        program.chmod(0o755)
        return program

    def _prepare_python(self, uv: Path) -> None:
        options = ["--no-config", "--no-project", "--seed", "--python", self.recipe["python"]]
        self._call("python", [uv, "venv", *options, self.environment], "download")
        for library in self.recipe["libraries"]:  # that torch needs, and that neither it nor uv brings
            self._call("python", [self.python, "-c", f"import ctypes; ctypes.CDLL({library!r})"], "runtime")

    def _install_torch(self, uv: Path) -> None:
        if backend := self.recipe["backend"]:  # uv knows where PyTorch keeps its other builds
            options = ["--no-config", "--python", self.environment, "--torch-backend", backend]
            self._call("torch", [uv, "pip", "install", *options, self.recipe["torch"]], "download")
        else:
            self._pip_install("torch", self.recipe["torch"])

    def _pip_install(self, stage: str, requirement: str) -> None:
        # Most of torch is never imported, and the trial compiles the rest.
        options = ["--no-input", "--no-user", "--no-compile", "--only-binary", ":all:"]
        self._call(stage, [self.python, "-m", "pip", "install", *options, requirement], "download")

    def _call(self, stage: str, command: list[Any], *cures: str) -> None:
        """Run a program to its end, and report its downloads. `cures` are for its failure."""
        remove_tree(self.scratch)
        self.scratch.mkdir(exist_ok=True)
        with self.log.open("ab") as log:
            log_start = log.tell()
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=self._variables(),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        fetched = 0
        try:
            while process.returncode is None:
                with suppress(OSError):  # its files come and go
                    fetched = max(fetched, self._downloading())
                report(stage, fetched)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(REPORT_SECONDS)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            cause = self._last_error(log_start) or f"a step ended with status {process.returncode}"
            is_full = shutil.disk_usage(self.folder).free < FULL_DISK_BYTES
            raise SetUpFailure(f"{cause} (more in {self.log})", *(["disk"] if is_full else cures))

    def _variables(self) -> dict[str, str]:
        variables = os.environ | {
            "TMPDIR": str(self.scratch),  # where pip's downloads grow
            "PIP_CACHE_DIR": str(self.cache / "pip"),
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_REQUIRE_VIRTUALENV": "0",
            "PYTHONIOENCODING": "utf-8",
            "UV_CACHE_DIR": str(self.cache / "uv"),
            "UV_PYTHON_INSTALL_DIR": str(self.folder / "python"),
            "UV_SYSTEM_CERTS": "1",  # a company's proxy or a virus scanner signs with its own
        }
        # Blender names its bundled certificates here, and uv would trust those alone.
        if Path(variables.get("SSL_CERT_FILE", "")).is_relative_to(sys.prefix):
            del variables["SSL_CERT_FILE"]
        return variables

    def _downloading(self) -> int:
        """The bytes that the running program has fetched, about."""
        packed = sum(path.stat().st_size for path in self.scratch.glob("*/*.whl"))
        unpacked = sum(path.stat().st_size for path in _long(self.cache).glob("uv/.tmp*/**/*"))
        return packed + unpacked // COMPRESSION

    def _last_error(self, log_start: int) -> str:
        lines = self.log.read_bytes()[log_start:].decode(errors="replace").splitlines()
        return next((line.strip().rstrip(".") for line in reversed(lines) if "error" in line.lower()), "")


def report(stage: str, fetched: int) -> None:
    """Raises OSError once nobody reads it."""
    os.write(sys.stdout.fileno(), f"{stage} {fetched}\n".encode())


def move_away(environment: Path, target: Path) -> None:
    """Windows refuses this while a program runs from the folder, where removing it would stop half way."""
    remove_tree(target)
    deadline = time.monotonic() + RELEASE_SECONDS
    while environment.exists():
        try:
            environment.rename(target)
        except PermissionError:
            if time.monotonic() > deadline:
                raise SetUpFailure(f"{environment} is in use", "in use") from None
            time.sleep(REPORT_SECONDS)


def remove_tree(folder: Path) -> None:
    shutil.rmtree(_long(folder), ignore_errors=True)


def _long(path: Path) -> Path:
    """On a Windows drive, the spelling that reaches past 260 characters."""
    return Path(f"\\\\?\\{path}") if path.drive.endswith(":") else path


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's is a lock that every system has, and that a killed process gives up."""
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "lock", timeout=RELEASE_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def main(folder: Path, recipe: dict[str, Any] | None) -> None:
    """Raises SetUpFailure."""
    try:
        with _locked(folder):
            if recipe:
                Bootstrap(folder, recipe).run()
                return
            move_away(folder / "env", folder / "earlier")
            for part in ("earlier", "python", "cache", "tmp"):
                remove_tree(folder / part)
        for name in ("setup.log", "lock"):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # whatever else lies in it is not ours
            folder.rmdir()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise SetUpFailure("another Blender is setting it up", "in use") from None
        raise SetUpFailure(f"{folder}: {error}", "folder") from None
    except OSError as error:
        cure = "disk" if error.errno == errno.ENOSPC else "folder"
        raise SetUpFailure(f"{error.filename or folder}: {error.strerror}", cure) from None


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), json.loads(sys.argv[2]))
    except SetUpFailure as failure:
        sys.exit(str(failure))
