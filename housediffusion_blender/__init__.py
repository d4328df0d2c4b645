"""HouseDiffusion: sketch a bubble diagram, get floor plans and a house."""


def register() -> None:
    from . import house

    house.register()


def unregister() -> None:
    from . import house

    house.unregister()
