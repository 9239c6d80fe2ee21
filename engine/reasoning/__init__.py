"""Answers about a knowledge base: what is possible, why, and at what cost."""
