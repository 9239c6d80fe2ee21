"""Knowledge bases to and from files, one module per format."""
