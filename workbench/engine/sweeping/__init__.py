"""Sweeps: one experiment, run at every point of a grid of values."""
