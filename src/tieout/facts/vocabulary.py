"""The shared vocabulary: the titles of a report's parts, and the labels of its common lines."""

from tieout.core.knowledge import load_toml
from tieout.facts.labels import Labels

_DATA = load_toml("tieout.facts", "vocabulary.toml")

PARTS = {kind: Labels(titles) for kind, titles in _DATA["parts"].items()}
ROWS = {name: Labels(labels) for name, labels in _DATA["rows"].items()}


def synonyms(concept: str) -> tuple[str, ...]:
    return tuple(_DATA["concepts"].get(concept, ()))


TELLTALE_ROWS = {
    kind: [[Labels(synonyms(concept)) for concept in concepts] for concepts in lists]
    for kind, lists in _DATA["telltale_rows"].items()
}
