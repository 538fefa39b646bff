"""Trees, tables and methods as data."""
