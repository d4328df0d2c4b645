"""Where a house's storeys, openings and stairs stand."""
