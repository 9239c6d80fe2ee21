"""Tables from files and the clipboard: their typed cells, their header, and what each column is for."""
