"""Documents into facts: the parts of a report, tables, prose, and the shared vocabulary."""
