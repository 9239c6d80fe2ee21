"""Choosing which attributes count, on validation rows."""
