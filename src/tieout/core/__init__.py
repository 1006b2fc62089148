"""Small immutable records, and the grammar of numbers, units and dates."""
