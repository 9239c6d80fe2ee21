"""The window and its three tabs."""
