"""Opens input and output files."""
