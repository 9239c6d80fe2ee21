"""How people write words, numbers, units, money and dates, and how Kitwright writes them back."""
