"""The calculation behind a tree, as data and as a document in no particular format."""
