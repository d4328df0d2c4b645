"""Failures that reach the user as one message, without a traceback."""

import re

# torch, GEOS and Python's threads have no exception of their own for it.
_OUT_OF_MEMORY = re.compile("out of memory|allocate memory|not enough memory|bad_alloc|can't start new thread")


class Failure(Exception):
    """Something went wrong that is not the input's fault."""

    exit_status = 1


class BadInput(Failure):
    """The user's input is wrong; the message names the cause and the cure."""

    exit_status = 2


def explained(error: Exception) -> str:
    """Any error as a message for the user."""
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)):
        return "HouseDiffusion ran out of memory. Close other programs, or ask for fewer plans."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    return f"HouseDiffusion failed with {type(error).__name__}: {error}"
