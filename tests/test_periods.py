"""One parser reads periods in headers, sentences and questions, and a report's own calendar names them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tieout
from tieout.core.periods import FiscalCalendar, Period
from tieout.language.periods import parse_period

SEPTEMBER = FiscalCalendar(9, 0, (date(2023, 7, 1), date(2024, 6, 29)), Period(2024, date(2024, 6, 29), 3, 3))


@pytest.mark.parametrize(
    ("header", "name"),
    [
        *((header, "Q2 2023") for header in ("Q2 2023", "2Q23", "Q2'23", "2023Q2", "2023-Q2", "Second quarter 2023")),
        *((header, "Q2 2023") for header in ("Kv 2 2023", "andra kvartalet 2023", "2. Quartal 2023", "2023K2")),
        *((header, "Q3 2025") for header in ("F3Q25", "Q3 FY25", "Q3FY2025", "third quarter of fiscal 2025")),
        *((header, "H1 2024") for header in ("H1 2024", "1H24", "First half 2024", "1. Halbjahr 2024", "Q2 YTD 2024")),
        *((header, "first nine months of 2024") for header in ("9M 2024", "9M24", "First nine months 2024")),
        *((header, "six months ended 2024-06-30") for header in ("jan–jun 2024", "1 Januar – 30 Juni 2024")),
        ("13 Weeks Ended June 29, 2024", "three months ended 2024-06-29"),
        ("24 weeks ended 6/15/2024", "six months ended 2024-06-15"),
        ("Fifty-two weeks ended February 1, 2025", "year ended 2025-02-01"),
        ("LTM Q2 2024", "twelve months to Q2 2024"),
        ("YTD 2024", "year to date 2024"),
        ("FY99", "1999"),
        ("FY 2023/24", "2024"),
        ("230101-231231", "2023"),
        ("2024M03", "March 2024"),
    ],
)
def test_headers(header, name):
    assert str(parse_period(header)) == name


@pytest.mark.parametrize("header", ["Less than 12 months", "2023 vs. 2022", "Q2", "Level 3", "13 weeks or more"])
def test_headers_that_name_no_one_period(header):
    assert parse_period(header) is None


@pytest.mark.parametrize(
    ("words", "year", "quarter", "months"),
    [
        ("Q3", 2024, 3, 3),
        ("Q4", 2023, 4, 3),
        ("the June quarter", 2024, 3, 3),
        ("three months ended July 1, 2023", 2023, 3, 3),
        ("YTD", 2024, 3, 9),
        ("nine months", 2024, 3, 9),
        ("1H", 2024, 2, 6),
        ("LTM", 2024, 3, 12),
        ("December 30, 2023", 2024, 1, None),
    ],
)
def test_a_fiscal_calendar_completes_what_words_leave_out(words, year, quarter, months):
    period = parse_period(words, SEPTEMBER)
    assert (period.year, period.quarter, period.months) == (year, quarter, months)


@given(st.integers(1975, 2060), st.integers(1, 12), st.integers(1, 4), st.sampled_from([3, 6, 9, 12]), st.booleans())
def test_a_periods_name_is_read_back_as_that_period(year, month, quarter, months, by_start):
    calendar = FiscalCalendar(month, int(by_start and month < 3))
    period = calendar.dated(Period(year, None, months, quarter))
    assert calendar.named(period) == period
    read = calendar.dated(parse_period(str(period), calendar))
    assert (read.year, read.end, read.interim) == (year, period.end, period.interim)


@given(st.lists(st.sampled_from([*"qh12349 -/',", "fy", "2024", "0000", "jan", "31", "ytd", "ltm", " months ended "])))
def test_no_text_breaks_the_parser(pieces):
    for calendar in (SEPTEMBER, FiscalCalendar()):
        period = parse_period("".join(pieces), calendar)
        assert period is None or (1800 <= period.year < 2100 and str(calendar.dated(period)))


def test_a_short_year_is_the_same_in_a_table_and_in_a_sentence(saved):
    source = saved("| EUR million | FY99 | FY98 |\n|---|---|---|\n| Revenue | 41 | 37 |\n", "old.md")
    assert tieout.check("Revenue was EUR 41 million in FY99.", source).ok
    assert not tieout.check("Revenue was EUR 41 million in FY98.", source).ok
