"""The shapes that a program can have. Longer programs come from operands that are formulas or earlier answers."""

from typing import NamedTuple

# What a question's words can tell apart.
KINDS = (
    "level",
    "difference",
    "growth",
    "ratio",
    "sum",
    "average",
    "product",
    "compare",
    "max",
    "min",
    "cagr",
    "other",
)
# The glosses that may call for each kind.
SAYING = {
    "difference": ("change", "up", "down", "minus", "versus", "points"),
    "growth": ("percent", "rate", "return", "up", "down", "change"),
    "ratio": ("portion", "percent", "ratio", "divided", "per", "times"),
    "sum": ("sum", "plus", "and"),
    "product": ("times",),
    **{kind: (kind,) for kind in ("average", "max", "min", "cagr")},
}


class Shape(NamedTuple):
    """`formula` is in the calculator's language. One that is only a function's name takes any number of operands."""

    kind: str
    formula: str
    is_ordered: bool = True
    rarity: float = 0  # what it loses beside the usual shape of its kind, before the ranker has its say


LEVEL, GROWTH, RATIO = Shape("level", "a"), Shape("growth", "(a - b) / b"), Shape("ratio", "a / b")
DIFFERENCE, PRODUCT = Shape("difference", "a - b"), Shape("product", "a * b", False)
COMPARE, CAGR = Shape("compare", "a - b"), Shape("cagr", "(a / b) ^ (1 / n) - 1")
SUM, AVERAGE, MAX, MIN = (Shape(kind, f"table_{kind}", False) for kind in ("sum", "average", "max", "min"))
SHIFT_OF_AVERAGE = Shape("other", "table_average(a, b) - table_average(c, d)")
OF_TWO = (
    DIFFERENCE,
    GROWTH,
    RATIO,
    SUM,
    AVERAGE,
    PRODUCT,
    Shape("growth", "(a - b) / a", rarity=2.5),
    Shape("ratio", "a / (a + b)", rarity=2),
    Shape("other", "(a - b) / 100", rarity=1),
    Shape("other", "a * (1 + b)", rarity=2),
    Shape("other", "a * a / b", rarity=2),
    MAX,
    MIN,
    COMPARE,
    CAGR,
)
OF_THREE = (
    Shape("ratio", "(a + b) / c", False, 2),
    Shape("ratio", "c / (a + b)", False, 4),
    Shape("ratio", "c / (a - b)", rarity=4),
    Shape("difference", "c - a - b", False, 3),
)
SHAPES = (LEVEL, *OF_TWO, *OF_THREE, SHIFT_OF_AVERAGE)
