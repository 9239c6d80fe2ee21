"""Trains the recommender. Only `network` and `export` need TensorFlow, which `libraries` imports."""
