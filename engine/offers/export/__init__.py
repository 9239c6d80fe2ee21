"""A quote as PDF, XLSX or CSV."""
