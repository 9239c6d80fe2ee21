"""The Knowledge base tab."""
