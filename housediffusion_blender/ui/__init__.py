"""Panels, operators and the viewport."""
