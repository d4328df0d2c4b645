"""The commands: thin shells over the pipeline, training and Blender."""
