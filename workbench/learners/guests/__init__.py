"""Players that no list offers: they come with Take a seat."""
