"""Writing houses for game engines."""
