"""A figure that has the name of a statement's line, but another value, is not the whole company's."""

from functools import cache

import pytest

import tieout

STATEMENT = """# Acme Inc. annual report 2024

## Income statement

| (in millions of dollars) | 2024 | 2023 |
|---|---|---|
| Net sales | 4,890 | 4,400 |
| Marketing expenses | 310 | 290 |
| Operating income | 1,560 | 1,295 |
| Net income | 410 | 380 |

## Review of the year

"""
TABLE = """

| (in millions of dollars) | 2024 | 2023 | 2022 |
|---|---|---|---|
| Net sales | 1,230 | 1,000 | 870 |
| Marketing expenses | 77 | 70 | 61 |
| Order backlog | 655 | 600 | 540 |
"""
PROSE = "Net sales were $1,230 million in 2024, up 23%, driven by higher prices. Marketing expenses were $77 million. "
PROSE += "The order backlog was $655 million."
PARTS = {
    "a table under a name": "### Zephyr" + TABLE,
    "a table after a sentence": "The Zephyr business developed as follows:" + TABLE,
    "sentences under a name": "### Zephyr\n\n" + PROSE,
    "sentences after a sentence": "Our Zephyr business had a good year. " + PROSE,
}


@cache
def report(part):
    return tieout.load(tieout.Text(STATEMENT + PARTS[part], name="report.md"))


@pytest.mark.parametrize("part", PARTS)
def test_a_parts_figures_confirm_nothing_about_the_whole_company(part):
    for sentence in (
        "Acme brought in $1,230 million in 2024.",
        "Sales of $1,230 million were driven by higher prices.",
        "Sales rose to $1,230 million, driven by Zephyr.",
        "Sales rose 23% in 2024.",
        "Net sales were $870 million in 2022.",
        "Marketing expenses were $77 million in 2024.",
        "The order backlog was $655 million.",
    ):
        assert not tieout.check(sentence, report(part)).ok, sentence
    assert tieout.Conversation(report(part)).ask("What were net sales in 2022?").value is None


@pytest.mark.parametrize("part", PARTS)
def test_the_whole_and_the_named_part_each_keep_their_own_figure(part):
    assert tieout.check("Net sales were $4,890 million.", report(part)).ok
    assert tieout.check("The Zephyr business had net sales of $1,230 million.", report(part)).ok


def test_a_narrower_name_than_the_lines_keeps_its_figure():
    source = tieout.Text(STATEMENT + "Advertising expenses were $120 million in 2024.")
    assert tieout.check("Advertising expenses were $120 million in 2024.", source).ok


def test_a_summary_that_agrees_with_the_statement_gives_the_earlier_year():
    summary = "### Three years" + TABLE.replace("1,230 | 1,000", "4,890 | 4,400").replace("77 | 70", "310 | 290")
    assert tieout.check("Net sales were $870 million in 2022.", tieout.Text(STATEMENT + summary)).ok


def test_a_short_name_of_the_company_that_is_also_a_segments_leaves_both_open():
    text = STATEMENT.replace("Acme Inc.", "Acme Brant Inc.") + "### Acme segment" + TABLE
    source = tieout.load(tieout.Text(text))
    assert tieout.check("Acme's net sales were $1,230 million in 2024.", source).ok
    assert tieout.check("Acme Brant's net sales were $4,890 million in 2024.", source).ok
    assert not tieout.check("Acme Brant's net sales were $1,230 million in 2024.", source).ok
