"""Looking for a pattern's words first must never lose a match."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.core.patterns import Haystack, Sieved, needs_of

ATOMS = st.sampled_from(["a", "ab", "Ba", "c1", " ", ".", r"\d", r"\b", "[ab]", "[^]a]", r"\(", r"\|", r"\x61", "[(|]"])
REPEATS = st.sampled_from(["", "", "", "?", "*", "+", "+?", "{0,2}", "{2}", "{,1}"])


def _grouped(inner):
    opening = st.sampled_from(["(", "(?:", "(?=", "(?!", "(?-i:"])
    return st.builds(lambda opens, branches: f"{opens}{'|'.join(branches)})", opening, st.lists(inner, max_size=3))


def _sequence(piece):
    repeated = st.builds(lambda one, repeat: one + repeat * (one != r"\b"), piece, REPEATS)
    return st.lists(repeated, min_size=1, max_size=3).map("".join)


PATTERNS = _sequence(ATOMS | _grouped(_sequence(ATOMS | _grouped(_sequence(ATOMS)))))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(PATTERNS, st.lists(st.text("aAbc1 (|", max_size=6), min_size=5, max_size=12))
def test_every_text_that_matches_passes_the_sieve(pattern, texts):
    matching = [at for at, text in enumerate(texts) if re.search(pattern, text, re.IGNORECASE)]
    assert set(matching) <= set(Haystack(texts).meeting(needs_of(pattern)))
    assert [at for at, text in enumerate(texts) if Sieved(pattern).search(text)] == matching


@pytest.mark.parametrize(
    ("pattern", "passing"),
    [(r"(?:net|gross) pay:? \d+", [0, 2]), (r"(?:net )?salary", [1]), (r"pay(?! day)", [0, 2]), (r"\d+", [0, 1, 2])],
)
def test_texts_without_the_words_are_spared(pattern, passing):
    assert list(Haystack(["Net pay 5", "Salary", "GROSS PAY"]).meeting(needs_of(pattern))) == passing
