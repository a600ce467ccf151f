"""What the window and exported figures draw from."""
