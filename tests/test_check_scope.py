"""Words that stand near a figure without saying what it is: a cause, a group, what is left out, another company."""

import pytest
from example_quarter import as_markdown

import tieout

COSTS = """# Income statement

| USD | 2024 | 2023 |
|---|---|---|
| Revenue | 3,591,097 | 3,337,996 |
| Other external costs | 987,336 | 901,250 |
| Interest costs | 658,371 | 512,944 |

# Note 3. Running the house

| USD | 2024 | 2023 |
|---|---|---|
| Heating | 421,864 | 388,102 |
| Water | 148,519 | 131,062 |
"""
GROWTH = "Net sales grew 8% in 2024. Excluding currency effects, net sales grew 5%. Orders rose 7%, or 4% ex-FX."
SOURCES = {
    "quarter": tieout.load(tieout.Text(as_markdown())),
    "costs": tieout.load(tieout.Text(COSTS)),
    "growth": tieout.load(tieout.Text(GROWTH)),
    "excerpt": tieout.load(tieout.Text("Acme's revenue was $560 million in 2024.")),
}


@pytest.mark.parametrize(
    ("source", "text", "right", "wrong"),
    [
        ("quarter", "Net sales rose to ${} million, driven by Inland Haulage.", 520, 185),
        ("quarter", "Helped by Inland Haulage, net sales rose to ${} million.", 520, 185),
        ("quarter", "Tarnwick reported net sales of ${} million as Inland Haulage grew.", 520, 185),
        ("quarter", "Inland Haulage had a good quarter. The company's net sales were ${} million.", 520, 185),
        ("quarter", "Inland Haulage had a good quarter. Total net sales were ${} million.", 520, 185),
        ("quarter", "Net sales rose 8%, driven by Inland Haulage. Operating income was ${} million.", 150, 47),
        (
            "quarter",
            "Net sales were $520 million, driven by Inland Haulage, where sales reached ${} million.",
            185,
            158,
        ),
        ("quarter", "In Inland Haulage, the company had net sales of ${} million.", 185, 158),
        ("quarter", "Net sales excluding Inland Haulage were ${} million.", 335, 185),
        ("quarter", "Net sales excluding Inland Haulage were ${} million.", 335, 520),
        ("quarter", "Net sales other than Inland Haulage were ${} million.", 335, 185),
        ("quarter", "Total liabilities net of cash were ${} million.", 820, "1,130"),
        ("quarter", "Robust net sales of ${} million lifted the quarter.", 520, 40),
        ("quarter", "{} net sales were $520 million.", "Tarnwick", "Walcorp"),
        ("quarter", "{} grew net sales to $520 million.", "Tarnwick", "Walcorp"),
        ("quarter", "At {}, net sales were $520 million.", "Tarnwick", "Walcorp"),
        ("quarter", "{} is a carrier. Its net sales were $520 million.", "Tarnwick", "Walcorp"),
        ("excerpt", "{}'s revenue was $560 million in 2024.", "Acme", "Walcorp"),
        ("costs", "Heating was the largest item among other external costs, at ${}.", "421,864", "987,336"),
        ("costs", "Heating was the largest of the other external costs, at ${}.", "421,864", "987,336"),
        ("costs", "The largest item among other external costs was heating, at ${}.", "421,864", "987,336"),
        ("costs", "Heating and water were ${}.", "570,383", "421,864"),
        ("growth", "Net sales grew {}% in 2024.", 8, 5),
        ("growth", "Net sales grew {}% excluding currency effects.", 5, 8),
        ("growth", "Orders rose {}%.", 7, 4),
    ],
)
def test_a_neighbours_figure_does_not_pass(source, text, right, wrong):
    assert [tieout.check(text.format(one), SOURCES[source]).ok for one in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("costs", "Heating and interest costs together came to $1,080,235."),
        ("costs", "Other external costs excluding heating were $565,472."),
        ("costs", "Revenue minus heating came to $3,169,233."),
        ("costs", "Revenue after heating was $3,169,233."),
        ("costs", "Twice the heating is $843,728."),
        ("costs", "Water plus interest costs came to $806,890."),
        ("quarter", "Net sales excluding Inland Haulage rose 5.3%."),
        ("quarter", "Inland Haulage accounted for 58% of the increase in net sales."),
        ("quarter", "Walcorp reported sales of $900 million. Its net income was $111 million."),
    ],
)
def test_a_neighbours_figure_contradicts_nothing(source, text):
    assert "contradicted" not in {claim.verdict for claim in tieout.check(text, SOURCES[source]).claims}
