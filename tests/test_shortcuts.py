"""What reading skips or remembers to save time changes nothing that is read."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from saved_as import source_of

from tieout.core.numbers import Convention
from tieout.facts.prose.tokens import may_have_figure, tokens_of

PIECES = ["in 2024", "of 2000", "May 31, 2023", "May 0, 2023", "and", "to", "million", "%", "SEK", "staff", "doubled"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "had", "sales", "a third of", ",", "."]), min_size=1, max_size=5))
@example(["sales", "of 2000", "million"])
@example(["sales", "doubled", "in 2024"])
def test_a_sentence_that_is_passed_over_has_no_figure(pieces):
    text = " ".join(pieces)
    assert may_have_figure(text) or not any(token.figure for token in tokens_of(text, Convention()))


def test_a_sentence_without_figures_still_dates_the_next():
    [fact] = source_of(b"In 2023, the firm moved house. Revenue was $5 million. It moved again in 2024.").facts
    assert (fact.amount.value, fact.period.year) == (5_000_000, 2023)


def test_a_style_sheet_counts_for_a_tag_that_was_met_before_it():
    page = b"<html><p class=old></p><style>.old {display: none}</style><p class=old>It was 7.</p><p>It is 8.</p>"
    assert [block.text for block in source_of(page).document.blocks] == ["It is 8."]
