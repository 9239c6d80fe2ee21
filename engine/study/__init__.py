"""The context study: which contexts matter in a file of ratings, where, and whether the gain is real."""
