"""Growing, pruning and scoring trees: NumPy only, with no text and no files."""
