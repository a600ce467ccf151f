"""Fitting learners to people's choices. `calibration.py` is the way in, and `docs/fitting.md` gives the methods."""
