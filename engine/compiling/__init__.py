"""From what the modeller wrote to the flat problem that the reasoner solves, in short passes."""
