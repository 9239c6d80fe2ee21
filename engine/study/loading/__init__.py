"""From a rating file to ratings."""
