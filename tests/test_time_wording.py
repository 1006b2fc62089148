"""What a figure's own words say of its basis, mood, rate and context, and what a check makes of that."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tieout
from tieout.core.numbers import Convention
from tieout.core.periods import CALENDAR_YEARS, INSTANT, FiscalCalendar, Period
from tieout.facts.grammar import FILLER
from tieout.facts.prose.mentions import Carried, mentions_in
from tieout.facts.prose.tokens import tokens_of
from tieout.language.periods import parse_period
from tieout.match.derived import derivation
from tieout.match.periods import mismatch

CALENDAR = FiscalCalendar(12, 0, (), Period(2024, date(2024, 9, 30), 3, 3))
CURRENCY, GUESS, IF = "constant currency", "forecast", "hypothetical"


def read(*sentences):
    """Return the mentions of the last sentence."""
    carried = Carried()
    for text in sentences:
        tokens = tokens_of(text, Convention(), (), CALENDAR)
        mentions = mentions_in(text, tokens, carried)
        carried = carried.after(tokens, mentions)
    return mentions


def subject(mention):
    return {word for run in mention.phrase.subject for word in run} - FILLER


@pytest.mark.parametrize(
    ("text", "bases"),
    [
        ("Sales grew 9%, or 11% ex-FX.", [None, CURRENCY]),
        ("Sales increased 14% (17% in constant currencies).", [None, CURRENCY]),
        ("Sales were $5m, up 9% in constant currency.", [None, CURRENCY]),
        ("Sales grew 9% as reported and 4% organically.", ["", "organic"]),
        ("Sales grew 9% on a reported basis and 4% on an organic basis.", ["", "organic"]),
        ("EPS was $3.15; excluding charges, $3.17.", [None, "adjusted"]),
        ("EPS was $3.17 (non-GAAP) and sales were $5m.", ["adjusted", None]),
        ("EPS was $3.15 (GAAP) and $3.17 (non-GAAP).", ["", "adjusted"]),
        ("GAAP EPS was $3.15 and adjusted EPS was $3.17.", ["", "adjusted"]),
        ("Adjusted EPS rose 5% to $3.17, from $3.02.", ["adjusted"] * 3),
        ("EPS rose 5% to $3.17 on an adjusted basis.", ["adjusted"] * 2),
        ("On an adjusted basis, Orla reported sales of $5m and EPS of $3.17.", ["adjusted"] * 2),
        ("Orla reported sales of $5m.", [None]),
        ("Despite weak organic growth, sales were $5m.", [None]),
        ("Sales rose 5%, driven by organic growth.", [None]),
        ("Orla made $5m of adjusted EBITDA.", ["adjusted"]),
    ],
)
def test_a_basis_belongs_to_the_figure_beside_it(text, bases):
    assert [mention.phrase.basis for mention in read(text)] == bases


@pytest.mark.parametrize("text", ["Sales grew 9%, or 11% ex-FX.", "Sales were $3m; excluding charges, $4m."])
def test_a_figure_on_another_basis_keeps_the_subject(text):
    first, second = read(text)
    assert subject(first) == subject(second) == {"sales"}
    assert first.is_change == second.is_change


@pytest.mark.parametrize(
    ("text", "scenarios"),
    [
        ("Revenue was $5m, above the forecast of $4m.", [None, GUESS]),
        ("Revenue of $5m beat the $4m budget.", [None, "budget"]),
        ("Against a budget of $4m, revenue reached $5m.", ["budget", None]),
        ("Revenue beat the forecast at $5m.", [None]),
        ("Revenue of $5m beat the forecast.", [None]),
        ("Revenue was 5% above budget.", [None]),
        ("Revenue was $5m and is expected to reach $6m.", [None, GUESS]),
        ("We expect revenue of $6m and EPS of $2.", [GUESS, GUESS]),
        ("We expect revenue to rise 5% to $6m, up from $5m last year.", [GUESS, GUESS, None]),
        ("Analysts expected $4m, but revenue was $5m.", [GUESS, None]),
        ("Orla raised its guidance to $6m from $5m.", ["guidance", "guidance"]),
        ("The budget for heating was $6m.", ["budget"]),
        ("Orla aims for a margin of 12%.", [GUESS]),
        ("Orla has a margin target of 12%.", [GUESS]),
        ("Revenue is projected to be $6m.", [GUESS]),
        ("Revenue of $6m is expected in 2025.", [GUESS]),
        ("The fee will be raised by 5% in January.", [GUESS]),
        ("Avgiften höjs med 5 % i januari.", [GUESS]),
        ("If rates rise by 1%, interest would be $9m.", [IF, IF]),
        ("Without the sale, profit would have been $9m.", [IF]),
        ("Losses could reach $9m.", [IF]),
        ("Interest is $9m, assuming stable rates.", [IF]),
        ("Earnings per share assuming dilution were $2.", [None]),
        ("As expected, revenue was $5m.", [None]),
        ("Despite the weak outlook, revenue was $5m.", [None]),
        ("The plant, which will open soon, cost $5m.", [None]),
        ("Tax benefits that would affect the rate were $5m.", [None]),
        ("Expected credit losses were $5m and the projected benefit obligation was $6m.", [None, None]),
        ("Target's sales were $5m in May.", [None]),
        ("Unrecognized cost was $5m, which is expected to be recognized soon.", [None]),
    ],
)
def test_a_scenario_belongs_to_the_figures_clause(text, scenarios):
    assert [mention.phrase.scenario for mention in read(text)] == scenarios


@pytest.mark.parametrize(
    ("words", "hedge", "is_denied"),
    [
        *(
            (words, "under", True)
            for words in ("did not reach", "failed to reach", "fell short of", "never hit", "didn't reach")
        ),
        *(
            (words, "under", False)
            for words in ("never exceeded", "was no more than", "did not exceed", "was not above")
        ),
        *((words, "over", False) for words in ("did not fall below", "was no less than", "was never under")),
        *(
            (words, "not", True)
            for words in ("was not", "wasn't", "did not come to", "did not rise by", "uppgick inte till")
        ),
        *((words, None, False) for words in ("does not include", "not yet recognized was", "that is not taxed was")),
    ],
)
def test_a_negation_becomes_a_hedge(words, hedge, is_denied):
    (mention,) = read(f"Profit {words} $5m.")
    assert (mention.hedge, mention.is_denied) == (hedge, is_denied)
    assert not hedge or subject(mention) == {"profit"}


@pytest.mark.parametrize(
    ("text", "per"),
    [
        *(
            (f"Heating cost SEK 4,000{words}.", 12)
            for words in (" a month", " per month", " i månaden", " pro Monat", "/month")
        ),
        *((f"Heating cost SEK 4,000 {words}.", 52) for words in ("a week", "per week", "i veckan", "pro Woche")),
        *((f"Heating cost SEK 4,000 {words}.", 4) for words in ("per quarter", "a quarter", "per kvartal")),
        ("The monthly heating cost was SEK 4,000.", 12),
        ("Heating cost SEK 4,000 a month earlier.", None),
    ],
)
def test_a_rate_is_read_and_kept_out_of_the_subject(text, per):
    (mention,) = read(text)
    assert (mention.phrase.per, subject(mention)) == (per, {"heating", "cost"})


def test_each_change_has_its_own_step():
    yearly, quarterly = read("Sales fell 5% y/y and 2% q/q.")
    assert (yearly.phrase.sequential, quarterly.phrase.sequential, quarterly.role.move.kind) == (False, True, "down")
    now, before = read("Sales were $5m in Q1 2024, up from $4m in the prior quarter.")
    assert (str(now.phrase.base), str(before.phrase.period), before.phrase.earlier) == ("Q4 2023", "Q4 2023", False)
    (monthly,) = read("Prices rose 1% month on month in January 2024.")
    assert monthly.phrase.base.end == date(2023, 12, 31)


def test_an_earlier_sentence_counts_only_while_the_next_ones_stay_with_it():
    def background(*later):
        return read("Marine sales were $4m.", *later)[0].phrase.background[-1]

    assert "marine" in background("Its margin was 5%.", "The segment's assets were $9m.", "Its debt was $1m.")
    assert "marine" not in background("Net income was $2m.", "Revenue was $9m.")
    assert [read(text)[0].phrase.points_back for text in ("Its debt was $1m.", "Debt was $1m.")] == [True, False]


def test_a_quarter_or_a_full_year_fits_no_other_length_or_day():
    nine_months, balance = parse_period("9M 2024"), Period(2024, date(2024, 9, 30), INSTANT, 3)
    for wanted in map(parse_period, ("Q1 2024", "full year 2024")):
        assert mismatch(wanted, nine_months) is mismatch(wanted, balance) is None
    assert mismatch(parse_period("Q1 2024"), Period(2024, date(2024, 9, 30), INSTANT)) is None


@pytest.mark.parametrize(
    ("wanted", "printed", "formula", "operands"),
    [
        ("Q1 2024", "Q2 2024|H1 2024|H1 2023", "a - b", "H1 2024|Q2 2024"),
        ("Q4 2024", "Q1 2024|Q2 2024|Q3 2024|9M 2024|2024", "a - b", "2024|9M 2024"),
        ("2024", "Q1 2024|Q2 2024|H2 2024", "a + b + c", "Q1 2024|Q2 2024|H2 2024"),
        ("LTM Q2 2024", "2023|H1 2023|H1 2024|Q2 2024", "a + b - c", "2023|H1 2024|H1 2023"),
        ("Q1 2024", "Q3 2024|9M 2024", None, None),
    ],
)
def test_a_period_is_derived_by_the_shortest_formula(wanted, printed, formula, operands):
    found = derivation(parse_period(wanted), [parse_period(name) for name in printed.split("|")])
    assert found == (formula and (formula, tuple(map(parse_period, operands.split("|")))))


PERIODS = st.builds(Period, st.integers(2023, 2024), st.none(), st.sampled_from([3, 6, 9, 12]), st.integers(1, 4))


@given(PERIODS, st.lists(PERIODS, max_size=8), st.booleans())
def test_a_derivation_adds_up(wanted, printed, is_dated):
    def flow(period):
        last = 4 * (period.year - 2021) + period.quarter
        return sum(10**quarter for quarter in range(last - period.months // 3, last))

    if found := derivation(wanted, [CALENDAR_YEARS.dated(one) if is_dated else one for one in printed]):
        signs = ["+", *found[0].split()[1::2]]
        assert sum(int(f"{sign}{flow(one)}") for sign, one in zip(signs, found[1], strict=True)) == flow(wanted)


@pytest.fixture
def report(saved):
    return saved(
        "# Orla Marine Inc.\n\nQuarterly report for the quarter ended September 30, 2024\n\n"
        "| USD million | Q3 2024 | Q2 2024 | Q3 2023 | 9M 2024 | 9M 2023 |\n|---|---|---|---|---|---|\n"
        "| Revenue | 520 | 500 | 416 | 1,490 | 1,210 |\n| Net income | 110 | 88 | 55 | 301 | 160 |\n\n"
        "The docking fee will be raised by 7% in January.\n",
        "orla.md",
    )


@pytest.mark.parametrize(
    ("draft", "is_true"),
    [
        ("From January through September 2024, revenue was $1,490m.", True),
        ("From January through September 2024, revenue was $520m.", False),
        ("# Q3 2024\n\nYTD net income is $301m.", True),
        ("# Q3 2024\n\nRevenue for the year was $520m.", False),
        ("Revenue rose 4% q/q in Q3 2024.", True),
        ("Revenue rose 25% q/q in Q3 2024.", False),
        ("Revenue was $520m in Q3 2024 [1][2].", True),
        ("Revenue was $520m [3, 4] in Q3 2024.[^5]", True),
        ("The docking fee will be raised by 7% in January.", True),
        ('{"revenue_q3_2024": 520000000}', True),
        ('{"revenue_q3_2023": 520000000}', False),
        ('```json\n{"Q3 2024": {"netIncomeUsdMillions": 110, "revenue": "$520 million"}}\n```', True),
        ('[{"metric": "net income", "year": 2023, "quarter": 3, "unit": "USD millions", "value": 55}]', True),
        ('[{"metric": "net income", "year": 2024, "quarter": 3, "unit": "USD millions", "value": 55}]', False),
    ],
)
def test_a_draft_is_checked_for_the_time_that_it_names(report, draft, is_true):
    verdicts = {claim.verdict for claim in tieout.check(draft, report).claims} - {"skipped"}
    assert verdicts
    assert (verdicts <= {"supported", "derived"}) == is_true


def test_a_json_draft_stays_json_when_it_is_corrected(report):
    (claim,) = (c for c in tieout.check('{"revenue_q3_2024": 416000000}', report).claims if c.verdict != "skipped")
    assert (claim.text, Decimal(claim.correction)) == ("416000000", 520_000_000)
