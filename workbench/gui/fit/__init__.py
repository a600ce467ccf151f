"""Fitting in the window: a tab for each fit, with its plan on the left and its findings on the right."""
