"""What a plan must be for a house to be built from it. The server holds its plans to the same rules."""
