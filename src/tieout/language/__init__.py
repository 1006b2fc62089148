"""Words: labels and periods, parsed in one way wherever they stand."""
