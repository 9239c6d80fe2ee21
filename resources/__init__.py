"""Icons, templates and the example rating file."""
