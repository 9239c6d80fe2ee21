"""From a configuration to a quote, and back: documents, reopening, comparing and tables of wishes."""
