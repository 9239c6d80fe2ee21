"""Compares recommenders on held-out orders, and reports the result."""
