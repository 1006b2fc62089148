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


@lru_cache(maxsize=4096)
def word_features(role: str, *texts: str, pairs: bool = False) -> frozenset[str]:
    """Return a feature for each word of some texts, and with `pairs` for each two neighbours and for the ends."""
    features: list[str] = []
    for said in map(_singulars, texts):
        features += said
        features += map(" ".join, zip(("^", *said), (*said, "$"), strict=True)) if pairs else ()
    return frozenset(map(f"{role}=".__add__, features))


@lru_cache(maxsize=2048)
def _singulars(text: str) -> list[str]:
    return [
        "#" if word[0].isdigit() else word if word == "shares" else word.removesuffix("s")
        for word in words(text)[-_MOST_WORDS:]
    ]
