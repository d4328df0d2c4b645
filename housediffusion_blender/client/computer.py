"""What kind of computer this is, and whether its NVIDIA card can run PyTorch."""

import platform
import re
import shutil
import sys
from functools import cache

from .child import Child
from .steps import Failure, Steps

# What PyTorch's builds for CUDA 13 need: a Turing card or a newer one, and this driver.
OLDEST_CAPABILITY = 7.5
OLDEST_DRIVER = 580
NVIDIA_PATIENCE = 30.0  # seconds
DARWIN_OF_MACOS_14 = 23


def kind() -> str:
    """Its key in downloads.json, if PyTorch runs on it."""
    if sys.platform == "win32":  # Windows on Arm runs x86_64 programs
        return "win32 x86_64"
    # Under Rosetta, only the kernel's version tells that a Mac is Apple silicon.
    if platform.machine() in {"arm64", "aarch64"} or "ARM64" in platform.version():
        return f"{sys.platform} arm64"
    return f"{sys.platform} {platform.machine()}"


def is_before_macos_14() -> bool:
    """By the kernel, since macOS tells a program that was built for an older one that it is 10.16."""
    return sys.platform == "darwin" and int(platform.release().partition(".")[0]) < DARWIN_OF_MACOS_14


@cache
def nvidia_smi() -> str | None:
    """The program that comes with NVIDIA's driver."""
    return shutil.which("nvidia-smi")


def nvidia_obstacle() -> Steps[str]:
    """Why PyTorch could not use the NVIDIA card, or "" if it can."""
    try:
        child = Child([str(nvidia_smi()), "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"])
    except Failure as failure:
        return str(failure)
    try:
        answer = yield from child.output(NVIDIA_PATIENCE)
    finally:
        child.stop()
    cards = [(float(capability), int(driver)) for capability, driver in re.findall(r"(\d+\.\d+), *(\d+)", answer)]
    if not cards:
        return f"The NVIDIA driver names no card. Install driver {OLDEST_DRIVER} or later, and set up again."
    capability, driver = max(cards)
    if capability < OLDEST_CAPABILITY:
        return "This NVIDIA card is too old for PyTorch, which needs a GTX 16, an RTX 20 or a later one."
    if driver < OLDEST_DRIVER:
        return f"The NVIDIA driver is version {driver}. Install {OLDEST_DRIVER} or later, and set up again."
    return ""
