"""Sweeps in the window: setting one up, running it, and its tab of results."""
