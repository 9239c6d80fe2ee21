"""Editing a knowledge base: its text as a draft, edits as data, and what an edit does to past orders."""
