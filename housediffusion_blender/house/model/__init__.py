"""Where a house's walls, openings, door leaves and stairs stand. Nothing here has faces yet."""
