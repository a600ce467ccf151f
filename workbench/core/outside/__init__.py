"""Models from outside the package: finding, admitting and blaming them."""
