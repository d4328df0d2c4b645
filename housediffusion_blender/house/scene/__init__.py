"""A house as Blender data: its root, settings, objects and materials."""
