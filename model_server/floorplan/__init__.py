"""Diagrams, plans, their rules and their drawings."""
