"""Words on pages into passages and tables: lines, margins, then tables and paragraphs."""
