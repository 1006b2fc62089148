"""The labels and words of words.toml."""

from tieout.core.knowledge import load_toml
from tieout.language.labels import Labels

_DATA = load_toml("tieout.jobs.tie", "words.toml")

RESULTS = Labels(_DATA["results"])
SUMS, PERCENTAGES, QUALIFIERS, HEADLINES = (
    frozenset[str](_DATA[name]) for name in ("sums", "percentages", "qualifiers", "headlines")
)
AVERAGES = frozenset[str](_DATA["averages"])
RATIOS: list[str] = _DATA["ratios"]
STATED_TWICE: list[str] = _DATA["stated_twice"]
STATED_SUMS: dict[str, list[str]] = _DATA["stated_sums"]
SIGNED = frozenset(_DATA["signed"])
