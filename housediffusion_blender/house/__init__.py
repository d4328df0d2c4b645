"""From a plan and its settings to parts, as plain arrays. Nothing here imports bpy."""
