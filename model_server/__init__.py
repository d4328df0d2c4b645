"""The model, the plan pipeline, the command line and the job server."""
