"""The one calculator: programs over named amounts, in Decimal, aware of units and of printed precision."""

from tieout.calc.execute import Run, execute
from tieout.calc.parse import parse
from tieout.calc.program import Program

__all__ = ["Program", "Run", "execute", "parse"]
