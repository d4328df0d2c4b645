"""Where a street's buildings stand, and which they are. Lengths are a plan's metres, and points are complex numbers."""
