"""Kitwright's public names."""
