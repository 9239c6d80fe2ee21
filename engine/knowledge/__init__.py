"""The immutable knowledge base and the rule language."""
