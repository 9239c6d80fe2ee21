"""Trains the recommender. Only `network` and `export` import TensorFlow."""
