"""Makes a first knowledge base of a table of orders."""
