"""The example products and their synthetic order histories."""
