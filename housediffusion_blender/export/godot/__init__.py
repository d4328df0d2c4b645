"""A Godot 4 project that can be played. `scripts/` are copied into it, and `templates/` start the user's own files."""
