"""Commands that drive Blender from outside."""
