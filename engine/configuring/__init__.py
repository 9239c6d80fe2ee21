"""One user's way to a product: choices, suggestions, prices and quotes."""
