"""Small linear classifiers over named features. `training/aspects.py` learns their weights from tagged filings."""

import json
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from math import fsum

from tieout.core.text import words

Weights = Mapping[str, float]
_MOST_WORDS = 40


def file_name(question: str) -> str:
    return f"{question.replace(' ', '-')}.json"


@cache
def weights_of(question: str) -> Weights:
    weights: Weights = json.loads(files("tieout.facts").joinpath("weights", file_name(question)).read_bytes())
    return weights


def score(question: str, features: Iterable[str]) -> float:
    """Return the log-odds that some features give for "yes". Those of a table, a column and a row add up."""
    return fsum(filter(None, map(weights_of(question).get, features)))  # `sum` would depend on the order of a set


def word_features(role: str, *texts: str, pairs: bool = False) -> set[str]:
    """Return a feature for each word of some texts, and with `pairs` for each two neighbours and for the ends."""
    return set[str]().union(*[_features_of(role, text, pairs) for text in texts])


@lru_cache(maxsize=2048)
def _features_of(role: str, text: str, pairs: bool) -> list[str]:
    said = _singulars(text)
    neighbours = zip(("^", *said), (*said, "$"), strict=True) if pairs else ()
    return [f"{role}={feature}" for feature in (*said, *map(" ".join, neighbours))]


@lru_cache(maxsize=2048)
def _singulars(text: str) -> list[str]:
    return [
        "#" if word[0].isdigit() else word if word == "shares" else word.removesuffix("s")
        for word in words(text)[-_MOST_WORDS:]
    ]
