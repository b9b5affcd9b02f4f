"""Getting figures, tables and code out of the window."""
