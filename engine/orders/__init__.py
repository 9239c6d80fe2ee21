"""Past orders: histories, the orders recorded in Kitwright, and how they fit the rules."""
