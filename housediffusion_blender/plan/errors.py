"""The failure that the builder reports to the user."""


class HouseError(ValueError):
    """A house cannot be built or written; the message names the cause."""
