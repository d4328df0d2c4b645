"""What is wrong with the server's installation, and the cure."""

import json
from collections.abc import Sequence

from .child import Child
from .steps import Failure, Json, Steps


def examine(program: str, options: Sequence[str]) -> Steps[list[Json]]:
    """The findings of `housediffusion doctor`: each has `name`, `ok`, `detail` and `cure`."""
    child = Child([program, "doctor", "--json", *options])
    try:
        return json.loads((yield from child.output()))
    except ValueError:
        raise Failure(f"{program} could not examine itself: {child.last_words()}") from None
    finally:
        child.stop()
