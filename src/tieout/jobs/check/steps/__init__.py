"""Following a working: its formulas, the figures that they reuse, and the first one that is wrong."""
