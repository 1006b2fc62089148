"""The shortcuts that make reading quick give what the plain way does."""

import re
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from tieout.core.patterns import any_of
from tieout.facts import learned
from tieout.facts.grammar import Phrasebook


@given(st.lists(st.text("ab.$ ", min_size=1, max_size=4), min_size=1), st.text("ab.$ ", max_size=12))
def test_a_tree_of_words_finds_what_a_list_with_the_longest_first_does(words, text):
    listed = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    assert re.findall(rf"{any_of(words)}(?!a)", text) == re.findall(rf"(?:{listed})(?!a)", text)


@given(st.sets(st.text("abc", min_size=1, max_size=4)), st.text("abc", min_size=1, max_size=5))
def test_a_phrasebook_gives_the_longest_phrase(phrases, said):
    longest = max((phrase for phrase in phrases if said.startswith(phrase)), key=len, default=None)
    book = Phrasebook({" ".join(phrase): phrase for phrase in phrases})
    assert book.at(list(said), 0) == (longest and (longest, len(longest)))


def test_a_score_does_not_depend_on_the_order_of_its_features(monkeypatch):
    weights = {"a": 0.1, "b": 0.2, "c": 0.3, "d": -0.6}
    monkeypatch.setattr(learned, "weights_of", lambda _: weights)
    assert len({learned.score("balance", features) for features in permutations(weights)}) == 1
