"""All of Kitwright's logic; it never imports Qt."""
