"""Slides, their editor, and presenting in full screen."""
