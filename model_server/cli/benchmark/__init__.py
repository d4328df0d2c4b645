"""`housediffusion bench`: time and memory of each feature through each interface."""
