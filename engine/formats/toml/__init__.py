"""Kitwright's own format."""
