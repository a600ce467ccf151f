"""Pieces that every feature uses."""
