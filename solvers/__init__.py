"""All that imports PySAT."""
