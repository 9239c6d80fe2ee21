"""Measurements of speed and quality; see docs/performance.md."""
