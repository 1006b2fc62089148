"""The shared vocabulary: the titles of a report's parts, and the kinds of row."""

from tieout.core.knowledge import load_toml
from tieout.facts.grammar import Phrasebook, meanings_in
from tieout.language.labels import Labels
from tieout.taxonomy import concepts

_DATA = load_toml("tieout.facts", "vocabulary.toml")

PARTS = {kind: Labels(titles) for kind, titles in _DATA["parts"].items()}
STATEMENT_NAMES = Phrasebook(meanings_in(_DATA["statement_names"]))
ROWS = {name: Labels(labels) for name, labels in _DATA["rows"].items()}
TELLTALE_ROWS = {
    kind: [[Labels(concepts()[id].labels) for id in ids] for ids in lists]
    for kind, lists in _DATA["telltale_rows"].items()
}
