"""A house's diagram and variants as scene data, and everything that changes them."""
