"""A true figure whose calculation is told in unknown words is not contradicted, and so never corrected."""

import pytest

import tieout

FIGURES = """| $ thousand | 2024 | 2023 |
|---|---|---|
| Revenue | 8,236 | 7,417 |
| Heating | 412 | 390 |
| Salaries | 3,108 | 2,900 |
| Interest expense | 254 | 270 |
| Net income | 963 | 830 |
"""
SOURCE = tieout.load(tieout.Text(FIGURES, name="figures"))


@pytest.mark.parametrize(
    ("sentence", "true"),
    [
        ("Three years of heating at this level is ${:,} thousand.", 3 * 412),
        ("Heating for 10 years comes to ${:,} thousand.", 10 * 412),
        ("Each quarter brings in revenue of ${:,} thousand on average.", 8236 // 4),
        ("Revenue over the two years was ${:,} thousand.", 8236 + 7417),
        ("Net income before interest expense was ${:,} thousand.", 963 + 254),
        ("Revenue with salaries taken out is ${:,} thousand.", 8236 - 3108),
    ],
)
def test_the_result_of_a_step_in_unknown_words_is_left_as_it_is(sentence, true):
    result = tieout.check(sentence.format(true), SOURCE)
    assert result.claims[-1].verdict != "contradicted"
    assert result.rewritten(fix=True) == sentence.format(true)


def test_a_multiple_that_the_sentence_gives_no_reason_for_is_contradicted():
    [claim] = tieout.check("Heating was $1,236 thousand.", SOURCE).claims
    assert (claim.verdict, claim.correction) == ("contradicted", "$412 thousand")
