"""Limits on a request, shared by the command line and the server."""

MAX_COUNT = 64
MAX_SEED = 2**31 - 1
