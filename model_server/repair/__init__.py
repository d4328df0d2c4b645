"""From a sample to an exact plan."""
