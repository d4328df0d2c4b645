"""The failures that the builder reports to the user."""


class HouseError(ValueError):
    """A house cannot be built or written; the message names the cause."""


class OffTheWall(HouseError):
    """A door or window does not lie in a wall of its rooms."""

    def __init__(self, kind: str, between: tuple[str, str]) -> None:
        super().__init__(f"The {kind} between '{between[0]}' and '{between[1]}' is not on their wall.")
