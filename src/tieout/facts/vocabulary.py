"""The shared vocabulary: the titles of a report's parts, and the labels of its common lines."""

from functools import lru_cache

from tieout.core.knowledge import load_toml
from tieout.language.labels import Labels

_DATA = load_toml("tieout.facts", "vocabulary.toml")

PARTS = {kind: Labels(titles) for kind, titles in _DATA["parts"].items()}
ROWS = {name: Labels(labels) for name, labels in _DATA["rows"].items()}


def synonyms(concept: str) -> tuple[str, ...]:
    return tuple(_DATA["concepts"].get(concept, ()))


TELLTALE_ROWS = {
    kind: [[Labels(synonyms(concept)) for concept in concepts] for concepts in lists]
    for kind, lists in _DATA["telltale_rows"].items()
}
_CONCEPTS = {concept: Labels(synonyms(concept)) for concept in _DATA["concepts"]}


@lru_cache(maxsize=8192)
def concept_of(label: str) -> str | None:
    """The common line that a label names outright. A wildcard's match is too loose to tell."""
    matches = ((labels.match(label), labels, concept) for concept, labels in _CONCEPTS.items())
    found = [(match, concept) for match, labels, concept in matches if match and labels.synonyms[match.rank][0] != "*"]
    return min(found, default=(None, None))[1]
