"""The file of a saved offer: how it is written and read, and how older ones are brought up to date."""
