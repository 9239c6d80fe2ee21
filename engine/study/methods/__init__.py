"""The ways of predicting a rating."""
