"""Offers: a configuration with a customer and terms, the quotes made of it, and its file."""
