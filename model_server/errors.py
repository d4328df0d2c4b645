"""Failures that reach the user as one message, without a traceback."""


class Failure(Exception):
    """Something went wrong that is not the input's fault."""

    exit_status = 1


class BadInput(Failure):
    """The user's input is wrong; the message names the cause and the cure."""

    exit_status = 2
