"""Ticking and tying a report: its sums, its repeated figures, its narrative and its comparatives."""
