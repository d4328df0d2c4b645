"""A plan with a locked door and a secret one."""

from tests.house.sample_plans import villa


def locked_villa(key="brass"):
    """The key to the wing lies upstairs, and the cellar's door is secret."""
    plan = villa()
    doors = {tuple(door["between"]): door for door in plan["doors"]}
    next(room for room in plan["rooms"] if room["id"] == "bed")["keys"] = [key]
    doors["living", "wing"]["key"] = key
    doors["stairs_cellar", "cellar"]["secret"] = True
    return plan
