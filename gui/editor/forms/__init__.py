"""A form for each kind of item, and the fields that they are made of."""
