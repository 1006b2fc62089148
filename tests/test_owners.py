"""A source that does not say whose it is stands for any company, unless something shows it to be another's."""

import pytest

import tieout
from tieout import Text

TABLE = "| $ million | 2024 | 2023 |\n|---|---|---|\n| Revenue | 560 | 500 |\n| Net income | 61 | 50 |\n"
OWNERLESS = Text(TABLE, name="table")
HEADCOUNT = Text("Acme's headcount was 4,100 in 2024.", name="staff")
CLAIMS = [
    "Acme's revenue was $560 million in 2024.",
    "Acme Inc. had revenue of $560 million in 2024.",
    "Revenue for Acme was $560 million in 2024.",
    "Acme's year was good. Its revenue was $560 million in 2024.",
    {"company": "Acme", "year": 2024, "revenue_usd_millions": 560},
]
ANOTHERS = {
    "it names a company": [Text(f"Brant Inc. makes pumps and sells them in Europe.\n\n{TABLE}"), HEADCOUNT],
    "a company reports in it": [Text("Brant reported a strong year. Revenue was $560 million in 2024.")],
    "it is given an entity": [Text(TABLE, entity="Brant Inc."), Text("The headcount was 4,100.")],
    "the company's own source differs": [OWNERLESS, Text("Revenue was $720 million in 2024.", entity="Acme Inc.")],
}


@pytest.mark.parametrize("sources", [[OWNERLESS, HEADCOUNT], Text(f"We bought Brant Inc. in May.\n\n{TABLE}")])
def test_an_excerpt_with_no_owner_confirms_a_claim_that_names_a_company(sources):
    loaded = tieout.load(sources)
    assert [claim for claim in CLAIMS if not tieout.check(claim, loaded).ok] == []


@pytest.mark.parametrize("why", ANOTHERS)
def test_an_excerpt_that_is_shown_to_be_anothers_confirms_and_answers_nothing(why):
    loaded = tieout.load(ANOTHERS[why])
    assert [claim for claim in CLAIMS if tieout.check(claim, loaded).ok] == []
    assert tieout.Conversation(loaded).ask("What was Acme's revenue in 2024?").value != 560_000_000


def test_one_ownerless_table_does_not_stand_for_two_companies():
    def verdicts(second):
        result = tieout.check(f"Acme's revenue was $560 million. {second}", OWNERLESS)
        return [claim.verdict for claim in result.claims]

    assert verdicts("Acme Inc. reported net income of $61 million.") == ["supported", "supported"]
    assert verdicts("Brant's net income was $61 million.") == ["unsupported", "unsupported"]
    assert verdicts("Brant's revenue was $720 million.") == ["supported", "unsupported"]
