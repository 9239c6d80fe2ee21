"""What a product costs and consists of. Everything that shows or compares a price reads it from here."""
