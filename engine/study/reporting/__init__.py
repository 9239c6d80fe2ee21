"""A study's results for its reader."""
