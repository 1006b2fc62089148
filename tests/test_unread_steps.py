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
        ("Heating over five years, split between 4 buildings, is ${:,} thousand.", 412 * 5 // 4),
        ("Heating for 10 years in 4 buildings comes to ${:,} thousand.", 412 * 10 * 4),
        ("Net income topped up with two years of interest expense is ${:,} thousand.", 963 + 2 * 254),
        ("Salaries grossed up by 30% are ${:,} thousand.", 4040),
        ("Revenue stripped of one-off items was ${:,} thousand.", 7900),
        ("Revenue less refunds was ${:,} thousand.", 8100),
        ("Triple the heating is ${:,} thousand.", 3 * 412),
        ("Revenue shared among the partners is ${:,} thousand each.", 8236 // 4),
        ("Net income covers {}% of salaries and heating.", 27),
    ],
)
def test_the_result_of_a_step_in_unknown_words_is_left_as_it_is(sentence, true):
    result = tieout.check(sentence.format(true), SOURCE)
    assert all(claim.verdict != "contradicted" for claim in result.claims)
    assert result.rewritten(fix=True) == sentence.format(true)


@pytest.mark.parametrize("question", ["What was daily revenue in 2024?", "What was revenue stripped of one-off items?"])
def test_a_printed_row_does_not_answer_a_question_with_such_a_step(question):
    assert tieout.Conversation(SOURCE).ask(question).status != "answered"


def test_the_reason_gives_the_row_that_the_calculation_may_start_from():
    [claim] = tieout.check("Triple the heating is $1,236 thousand.", SOURCE).claims
    assert claim.verdict == "unsupported"
    assert "$412 thousand" in claim.reason


@pytest.mark.parametrize("opening", ["Heating was", "After a cold winter, heating was"])
def test_a_multiple_that_the_sentence_gives_no_reason_for_is_contradicted(opening):
    [claim] = tieout.check(f"{opening} $1,236 thousand.", SOURCE).claims
    assert (claim.verdict, claim.correction) == ("contradicted", "$412 thousand")
