"""However a sentence names its period, the figure gets that one period, and its subject none of the words."""

from datetime import date

import pytest

from tieout.core.numbers import Convention
from tieout.core.periods import FiscalCalendar, Period
from tieout.facts.grammar import FILLER
from tieout.facts.prose.mentions import Carried, mentions_in
from tieout.facts.prose.tokens import tokens_of

AUTUMN = FiscalCalendar(12, 0, (), Period(2023, date(2023, 9, 30), 3, 3))
ANNUAL = FiscalCalendar(12, 0, (), Period(2024, date(2024, 12, 31), 12, 4))
JUNE = FiscalCalendar(6, 0, (), Period(2025, date(2025, 3, 31), 3, 3))
RETAIL = FiscalCalendar(1, 1, (date(2025, 2, 1), date(2024, 2, 3)), Period(2024, date(2025, 2, 1), 12, 4))

# By calendar, fiscal year, last quarter and length in months. A bar parts the wordings.
WORDINGS = {
    (AUTUMN, 2023, 2, 6): """over the first half of 2023|from January through June 2023|from January to June|in H1
        |in 1H23|between January and June 2023|between the start of January and the end of June 2023
        |in January-June 2023|so far in 2023, counting through the end of June|YTD through 2Q23|YTD through June
        |year to date through Q2|in the first two quarters together|across the first two quarters of 2023
        |on a 1H basis|halfway through 2023|at the midpoint of 2023|at midyear|in the first six months of the year
        |in the first half of this year|for the six months through June|for the six months to June 30, 2023
        |six months into 2023|through June 2023|from January 1 to June 30, 2023
        |from January 1, 2023 through June 30, 2023|in 2023's first half|through Q2
        |for the six-month period ended June 30, 2023|for the six months that ended on June 30, 2023
        |in 2023 through June|in the half-year to June 2023|for the 26 weeks ended July 1, 2023
        |in the January-to-June period of 2023|in this year's first half|in the front half of 2023
        |under första halvåret 2023|under perioden januari-juni 2023|från januari till juni 2023
        |im ersten Halbjahr 2023|von Januar bis Juni 2023|in der ersten Jahreshälfte 2023
        |in den ersten sechs Monaten des Jahres 2023|for the six months ended June
        |in HY23|in Q1 and Q2 combined|for the period January 1 through June 30, 2023
        |over the six months from January to June 2023|in the six months January-June 2023""",
    (AUTUMN, 2023, 2, 3): """between April and June 2023|from April through June 2023
        |in the April-June quarter of 2023|in the April-to-June quarter|in the June 2023 quarter|in the June quarter
        |over April, May and June 2023|in the June-ended quarter|in the second three months of 2023
        |during the April-to-June stretch of 2023|for the quarter that ended June 30, 2023
        |for the three months that ended on June 30, 2023|in 2023's second quarter|in fiscal 2Q23
        |in the 2Q23 quarter|at 2Q23 quarter-end|at the close of 2Q23|in the quarter to June|over Q2 2023
        |in the three months to June 2023|in Q2 of this year|in the fiscal second quarter|in Q2 2023 (ended June 30)
        |in Q2 2023, the three months ended June 30, 2023|in the second quarter of calendar 2023|in Apr-Jun 2023
        |under andra kvartalet 2023|mellan april och juni 2023|im zweiten Quartal 2023|im 2. Quartal des Jahres 2023
        |in the quarter ending in June|in the 2023 second quarter|in the three months from April through June 2023""",
    (AUTUMN, 2023, 3, 9): """YTD|year to date|so far this year|for the year so far|so far in 2023|in 2023 to date
        |fiscal YTD|on a year-to-date basis|since the start of the year|in the first three quarters
        |through three quarters|nine months into 2023|through nine months|fiscal YTD through 3Q23
        |in the first nine months of 2023|in 9M23|thus far in 2023|hittills i år|hittills under 2023
        |under de första tre kvartalen 2023|im Neunmonatszeitraum|in den ersten drei Quartalen 2023
        |three quarters into the year""",
    (AUTUMN, 2023, 3, 3): """in the quarter|at quarter end|at quarter-end|in the most recent quarter
        |in the latest quarter|this quarter|in the July-September quarter of 2023|under kvartalet|last quarter
        |im Berichtsquartal
        |zum Quartalsende""",
    (AUTUMN, 2022, 3, 3): """in the same three months of 2022|in the same quarter of 2022|in the same period in 2022
        |in the comparable 2022 period|in Q3 last year|in last year's third quarter
        |in the third quarter of last year|in the third quarter a year ago|in the prior-year third quarter
        |under motsvarande period 2022|under tredje kvartalet förra året|im dritten Quartal des Vorjahres""",
    (AUTUMN, 2023, 3, 12): """TTM|on an LTM basis|over the trailing twelve months|over the last four quarters
        |in the twelve months to September 2023|in the year to September 2023|on a rolling 12-month basis
        |over the past 12 months|for the twelve months ended September 30, 2023|LTM Q3 2023|rullande 12 månader""",
    (AUTUMN, 2023, 2, None): """at the end of June|as of June 2023|at end-June|in mid-2023|i slutet av juni
        |Ende Juni
        |on June 30|on the last day of June 2023""",
    (AUTUMN, 2022, 4, None): """""at year-end|at YE22|at year-end 2022|at FYE 2022|vid årsskiftet|going into 2023
        |at the end of last year|at the start of the year""""",
    (AUTUMN, 2023, 4, 12): """for the year|for the full year|on a full-year basis|for the year as a whole""",
    (ANNUAL, 2024, 4, None): """over the course of 2024|throughout 2024|in all of 2024|in calendar 2024
        |at the FY24 close|in its 2024 fiscal year|in the 2024 financial year|at FY24 year-end|over 2024
        |im Geschäftsjahr 2024|im Laufe des Jahres 2024|under räkenskapsåret 2024|in 2024 as a whole
        |as 2024 drew to a close""",
    (ANNUAL, 2024, 4, 3): """in the final quarter of 2024|in the last three months of 2024|im Schlussquartal 2024""",
    (ANNUAL, 2024, 4, 6): """in the back half of 2024|in the last six months of 2024|from July through December 2024""",
    (ANNUAL, 2024, 1, 3): """in the opening quarter of 2024|in the first three months of 2024|three months into 2024""",
    (ANNUAL, 2025, 4, None): """next year|in the coming year|nästa år|im nächsten Jahr""",
    (ANNUAL, 2025, 1, 3): """in the first quarter of next year""",
    (JUNE, 2025, 3, 3): """in F3Q25|in fiscal 3Q25|in the March 2025 quarter|from January through March 2025
        |in Q3 FY25|in the third quarter of its 2025 fiscal year|in the March quarter
        |in the third fiscal quarter of 2025""",
    (JUNE, 2025, 3, 9): """nine months into FY25|from July 2024 through March 2025|fiscal YTD through March
        |in FY25 so far""",
    (JUNE, 2025, 2, 3): """in the December quarter|in the October-December quarter of 2024""",
    (JUNE, 2024, 3, 3): """in the same quarter of fiscal 2024""",
    (JUNE, 2024, 4, 12): """in the year to June 2024|over the twelve months to June 2024
        |in the year that ended in June 2024""",
    (JUNE, 2024, 4, None): """when fiscal 2024 ended|in fiscal year 2024|in 2023/24""",
    (RETAIL, 2024, 4, 12): """in FY25, the year ended February 1, 2025|in FY24 (ended February 1, 2025)
        |in fiscal 2024, which ended on February 1, 2025|in the 52 weeks to February 1, 2025""",
}  # fmt: skip
CASES = [(wording.strip(), *key) for key, text in WORDINGS.items() for wording in text.split("|")]
GRAMMAR = {"over", "across", "when"}


def read(text, calendar):
    tokens = tokens_of(text, Convention(), (), calendar)
    return [token.period for token in tokens if token.period], mentions_in(text, tokens, Carried())


def named(period):
    return period and (period.year, period.quarter or 4, period.months)


@pytest.mark.parametrize(("wording", "calendar", "year", "quarter", "months"), CASES, ids=[case[0] for case in CASES])
def test_a_wording_gives_one_period_and_leaves_the_subject_alone(wording, calendar, year, quarter, months):
    for text in (f"Freight was $5 million {wording}.", f"{wording[0].upper()}{wording[1:]}, freight was $5 million."):
        periods, (mention,) = read(text, calendar)
        assert list(map(named, periods)) == [(year, quarter, months)]
        assert (mention.phrase.period, mention.phrase.base) == (periods[0], None)
        words = {word for run in (*mention.phrase.subject, *mention.phrase.near) for word in run}
        assert words - FILLER - GRAMMAR == {"freight"}


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("Halfway through 2023, Orla had spent $5m on selling and marketing for the year so far.", (2023, 2, 6)),
        ("YTD freight through 2Q22 totaled $5m.", (2022, 2, 6)),
        ("Nine months into FY22, YTD freight is $5m.", (2022, 3, 9)),
        ("Orla wrapped up the first half of 2022 with $5m in profit for the six months.", (2022, 2, 6)),
        ("Orla finished 2022 with full-year freight of $5m.", (2022, 4, 12)),
        ("Second-quarter freight was $5m in 2022.", (2022, 2, 3)),
        ("In 2022, Orla closed June with $5m of deposits.", (2022, 2, None)),
        ("The bank closed June with $5m of deposits.", (2023, 2, None)),
        ("What was first-half freight in 2022?", (2022, 2, 6)),
        ("And so far that year, through June?", (2023, 2, 6)),
        ("And fiscal YTD, through nine months?", (2023, 3, 9)),
        ("And six months YTD?", (2023, 2, 6)),
    ],
)
def test_pieces_that_are_spread_over_a_sentence_are_one_period(text, period):
    assert list(map(named, read(text, AUTUMN)[0])) == [period]


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("In 2022 freight was $9m, and fourth-quarter freight was $2m.", [(2022, 4, None), (2022, 4, 3)]),
        ("Q2 2022 freight was $2m, taking the YTD total to $5m.", [(2022, 2, 3), (2022, 2, 6)]),
        ("In 2022 freight was $9m, helped by a contract won in Q3.", [(2022, 4, None), (2022, 3, 3)]),
        ("What share of freight in 2022 came in Q4?", [(2022, 4, None), (2022, 4, 3)]),
        ("In Q2 we repaid $5m of notes issued in 2021.", [(2023, 2, 3), (2021, 4, None)]),
        ("What was freight for the quarter and year to date?", [(2023, 3, 3), (2023, 3, 9)]),
        ("Debt rose from December 31, 2022 to June 30, 2023.", [(2022, 4, None), (2023, 2, None)]),
        ("What was freight in the first and second quarters of 2022?", [(2022, 1, 3), (2022, 2, 3)]),
    ],
)
def test_two_periods_stay_two(text, periods):
    assert list(map(named, read(text, AUTUMN)[0])) == periods


@pytest.mark.parametrize(
    ("text", "period", "base"),
    [
        ("Freight rose 5% in H1 2023 from the same period of 2022.", (2023, 2, 6), (2022, 2, 6)),
        ("Freight in Q2 2023 was up 5% on the same stretch of 2022.", (2023, 2, 3), (2022, 2, 3)),
        ("Freight was down 5% from a year earlier in the second quarter of 2023.", (2023, 2, 3), None),
        ("Freight fell 5% in the June 2023 quarter against the same quarter a year earlier.", (2023, 2, 3), None),
        ("Freight rose 5% in Q2 from the year-ago quarter.", (2023, 2, 3), None),
        ("Freight rose 5% in Q2 against the same three months a year earlier.", (2023, 2, 3), None),
        ("Freight rose 5% over the first half of 2023.", (2023, 2, 6), None),
        ("H1 2023 freight rose 5% over the first half of 2022.", (2023, 2, 6), (2022, 2, 6)),
        *(
            (f"Freight rose 5% {words} in Q1 2023.", (2023, 1, 3), (2022, 4, 3))
            for words in (
                *(
                    "q/q",
                    "QoQ",
                    "sequentially",
                    "quarter on quarter",
                    "quarter-over-quarter",
                    "on the previous quarter",
                ),
                *("from the prior quarter", "linked quarter", "from last quarter", "from three months earlier"),
                *("jämfört med föregående kvartal", "gegenüber dem Vorquartal", "on a sequential basis"),
            )
        ),
    ],
)
def test_a_change_has_its_period_and_its_base(text, period, base):
    (mention,) = read(text, AUTUMN)[1]
    phrase = mention.phrase
    assert (named(phrase.period), named(phrase.base), phrase.earlier, mention.is_change) == (period, base, False, True)
    assert {word for run in phrase.subject for word in run} - FILLER - GRAMMAR == {"freight"}
