"""Arithmetic that rules share, in plain Python and in machine code."""
