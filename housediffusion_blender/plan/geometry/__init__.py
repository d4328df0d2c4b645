"""Plane geometry on complex numbers, with the standard library alone."""
