"""The job server: a thin shell over the pipeline."""
