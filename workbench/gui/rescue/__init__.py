"""What keeps work safe when something goes wrong."""
