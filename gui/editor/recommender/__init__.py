"""The Recommender panel: the history, a retraining, and the decision to adopt its model."""
