"""Talks to the model server without threads and without ever waiting. Nothing here imports bpy."""
