"""Decision trees from spreadsheets, with the working shown."""

__version__ = "1.0.0"
