"""The examples' recommenders."""
