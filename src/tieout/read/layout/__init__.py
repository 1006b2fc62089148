"""Words on pages into passages and tables: lines, margins, then tables and paragraphs."""

from tieout.read.layout.blocks import blocks_of
from tieout.read.layout.lines import lines_of
from tieout.read.layout.margins import without_margins

__all__ = ["blocks_of", "lines_of", "without_margins"]
