"""Outline first: a body and its wings are divided into rooms, and doors and types come last."""
