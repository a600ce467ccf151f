"""Environments that the Gymnasium package provides, if it is installed."""
