"""The diagram in the 3D viewport: how it is drawn, and the tool that edits it."""
