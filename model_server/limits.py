"""Limits that the command line and the server share."""

HOST = "127.0.0.1"
MAX_COUNT = 64  # in one job
MAX_BULK = 1_000_000
MAX_SEED = 2**31 - 1
