"""Asking the model for plans until there are enough."""
