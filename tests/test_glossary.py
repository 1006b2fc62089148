"""The glossary is data that people extend, so its entries are checked."""

import re

import pytest

from tieout.core.knowledge import load_toml
from tieout.facts.terms import terms


def ideas(text):
    return {term.idea for term in terms(text)}


def test_every_entry_means_its_key():
    """An entry fails this if a word of it says nothing, or if another entry has taken it."""
    words = load_toml("tieout.facts", "glossary.toml")["words"]
    entries = [(key, entry.strip()) for key, listed in words.items() for entry in re.split("[,|]", f"{key},{listed}")]
    assert [(key, entry) for key, entry in entries if entry and ideas(entry) != set(key.split())] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("bank loans", "Skulder till kreditinstitut"),
        ("interest expenses", "räntekostnaderna"),
        ("Zinsaufwendungen", "Räntekostnader"),
        ("heating costs", "Heizkosten"),
        ("Germany's population", "Tysklands befolkning"),
        ("cost of sales", "cost ofsales"),
    ],
)
def test_inflections_compounds_and_languages_meet(one, other):
    assert ideas(one) == ideas(other)
