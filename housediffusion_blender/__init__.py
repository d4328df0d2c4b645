"""HouseDiffusion: sketch a bubble diagram, get floor plans and a house.

The parts are imported on registering, so that the builder can be used without the editor.
"""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
