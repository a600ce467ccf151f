"""What models and their views use to show and explain themselves."""
