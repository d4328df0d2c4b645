"""`housediffusion data import`: real floor plans as plan files."""
