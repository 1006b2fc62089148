"""Small linear classifiers over named features. `training/aspects.py` learns their weights from tagged filings."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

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
    weights = weights_of(question)
    return sum([weights.get(feature, 0) for feature in features])


def word_features(role: str, *texts: str, pairs: bool = False) -> set[str]:
    """Return a feature for each word of some texts, and with `pairs` for each two neighbours and for the ends."""
    found: set[str] = set()
    for text in texts:
        said = [
            "#" if word[0].isdigit() else word if word == "shares" else word.removesuffix("s")
            for word in words(text)[-_MOST_WORDS:]
        ]
        found.update(said)
        if pairs:
            found.update(map(" ".join, zip(["^", *said], [*said, "$"], strict=True)))
    return {f"{role}={feature}" for feature in found}
