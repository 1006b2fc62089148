from datetime import date
from decimal import Decimal
from itertools import pairwise

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from tieout import TieoutError
from tieout.core.ambiguity import ambiguities
from tieout.core.dates import find_dates, parse_date
from tieout.core.numbers import Convention, find_numbers
from tieout.core.units import parse_cell
from tieout.language.periods import parse_period

LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "nl_NL", "sv_SE"]
DAYS = st.dates(date(1990, 1, 1), date(2060, 12, 31))


@pytest.mark.parametrize(
    ("elsewhere", "printed", "value"),
    [
        ("1,234.56", "2,500", "2500"),
        ("1,234.56", "2.500", "2.5"),
        ("1.234,56", "2.500", "2500"),
        ("1 234,56", "2,500", "2.5"),
        ("1'234.56", "2.500", "2.5"),
        ("1’234", "1’234’567.500", "1234567.5"),
        ("1,23,456", "2,500", "2500"),
        ("1.234,-", "2.500", "2500"),
        ("80,–", "2.500", "2500"),
        ("Bitte zahlen Sie die Summe", "2.500", "2500"),
        ("Please pay the amount", "2,500", "2500"),
    ],
)
def test_the_rest_of_a_document_settles_a_number(elsewhere, printed, value):
    text = f"{elsewhere}\n{printed}"
    convention = Convention.of(text)
    assert parse_cell(printed, convention)[0] == Decimal(value)
    assert not list(ambiguities(text, convention))


@pytest.mark.parametrize(
    ("elsewhere", "month"),
    [("25/04/2025", 4), ("04/25/2025", 3), ("12,50", 4), ("£12.50", 4), ("Springfield, IL 62701 $12.50", 3)],
)
def test_the_rest_of_a_document_settles_a_date(elsewhere, month):
    text = f"{elsewhere}\n03/04/2025"
    convention = Convention.of(text)
    assert parse_date("03/04/2025", convention).month == month
    assert not list(ambiguities(text, convention))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Rent 1.234", "1.234"),
        ("Please pay the amount of 1.234", "1.234"),
        ("Sent 03/04/2025, $12.50", "03/04/2025"),
        ("03/04/2025 25/04/2025 04/25/2025", "03/04/2025"),
    ],
)
def test_what_stays_ambiguous_is_a_finding_until_a_locale_settles_it(text, value):
    (finding,) = ambiguities(text, Convention.of(text))
    assert value in finding.message
    assert "does not show" in finding.message
    assert "--locale" in finding.suggestion
    assert not list(ambiguities(text, Convention.of(text, "de")))


@pytest.mark.parametrize(
    ("locale", "decimal", "day_first"),
    [("de-CH", ".", True), ("de", ",", True), ("en_IN", ".", True), ("en-us", ".", False), ("sv_SE.UTF-8", ",", True)],
)
def test_a_locale_overrules_the_text(locale, decimal, day_first):
    convention = Convention.of("1,5 2.5 13/01/2020", locale)
    assert (convention.decimal, convention.day_first) == (decimal, day_first)


@pytest.mark.parametrize("locale", ["xx", "german", "de_", "../de", "12"])
def test_an_unknown_locale_is_refused(locale):
    with pytest.raises(TieoutError, match=r"not a known locale.*--locale"):
        Convention.of("", locale)


@pytest.mark.parametrize(
    "printed",
    [
        "1er août 2025",
        "1 augustus 2025",
        "01-Aug-25",
        "01.08.25",
        "1. 8. 2025",
        "2025/8/1",
        "1st of August 2025",
        "1 Aug 25",
        "1 de agosto de 2025",
    ],
)
def test_dates_are_read_as_people_write_them(printed):
    assert parse_date(printed, Convention(day_first=False)) == date(2025, 8, 1)


def test_a_short_date_starts_with_its_year_only_where_that_is_the_custom():
    assert parse_date("24-03-12", Convention.of("Att betala 125,00 kr")) == date(2024, 3, 12)
    assert parse_date("24-03-12", Convention.of("Te betalen € 125,00")) == date(2012, 3, 24)


@given(st.decimals(-999_999, 999_999, places=3), st.sampled_from(LOCALES))
def test_a_number_survives_being_printed_in_any_locale(number, locale):
    printed = format_decimal(number, locale=locale)
    assert parse_cell(printed, Convention.of(printed, locale))[0] == number


@given(st.decimals(0, 10**8, places=2), st.sampled_from(LOCALES))
def test_an_amount_with_cents_needs_no_locale(number, locale):
    printed = format_decimal(number, locale=locale, format="#,##0.00")
    assert parse_cell(printed, Convention.of(printed))[0] == number


@given(DAYS, st.sampled_from(LOCALES), st.sampled_from(["short", "medium", "long"]))
def test_a_date_survives_being_printed_in_any_locale(day, locale, length):
    printed = format_date(day, length, locale)
    assert parse_date(printed, Convention.of(printed, locale)) == day


@given(st.lists(st.sampled_from([*"0123.,'’-/ ()%€\xa0٣²ſİ", "000", "2024", "12", "mai", "ſep", "kr"])).map("".join))
def test_no_text_breaks_the_parsers_or_yields_digits_that_are_not_printed(text):
    convention = Convention.of(text)
    for number in find_numbers(text, convention):
        printed = "".join(c for c in text[number.start : number.end] if c.isdigit())
        assert int(printed) == int("".join(map(str, number.value.as_tuple().digits)))
    spans = find_dates(text, convention)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert len(list(ambiguities(text, convention))) <= 2
    parse_cell(text, convention)
    parse_period(text)


@pytest.mark.parametrize(("printed", "value"), [("$.95", "0.95"), ("€.5", "0.5"), ("$(.95)", "-0.95"), ("kr.95", "95")])
def test_a_point_after_a_currency_sign_is_a_decimal_point(printed, value):
    assert parse_cell(printed, Convention())[0] == Decimal(value)
