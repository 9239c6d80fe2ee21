"""One module per command; each imports the engine only when it runs."""
