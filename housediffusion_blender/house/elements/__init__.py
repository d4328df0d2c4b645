"""The shapes of what a house is made of."""
