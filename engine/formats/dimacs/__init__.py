"""DIMACS CNF."""
