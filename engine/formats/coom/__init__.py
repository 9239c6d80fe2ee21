"""COOM, the open language for products with repeated parts."""
