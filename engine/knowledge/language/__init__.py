"""The rule language: tokens, the parser, the resolved tree, and printing."""
