"""What runs record, and the figures that come from it."""
