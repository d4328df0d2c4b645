"""A request from start to end: search, storeys, the fallback and hand edits."""
