"""Opening, saving and exporting, as the user meets them."""
