"""The program language that identities, derivations and checked claims share."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout import TieoutError
from tieout.calc import execute, parse
from tieout.core.amounts import Amount

INPUTS = {
    "now": Amount.printed(Decimal(1234), "USD", 10**6),
    "before": Amount.printed(Decimal("1.1"), "USD", 10**9),
    "rate": Amount.printed(Decimal(5), "percent"),
    "area": Amount.printed(Decimal(200), "m2"),
    "net sales": tuple(Amount.printed(Decimal(value), "USD") for value in (10, 40, 25)),
}


def run(program):
    return execute(parse(program), INPUTS).value


@pytest.mark.parametrize(
    ("program", "value", "unit"),
    [
        ("subtract(now, before)", 134_000_000, "USD"),
        ("subtract(now, before), divide(#0, const_1000)", 134_000, "USD"),
        ("multiply(now, const_m1)", -1_234_000_000, "USD"),
        ("before * rate", 55_000_000, "USD"),
        ("now / area", 6_170_000, "USD/m2"),
        ("(before + before) / before", 2, None),
        ("exp(1.1, const_2)", Decimal("1.21"), None),
        ("2 + 3 * 4 ^ 2 - -1", 51, None),
        ("0.1 + 0.2", Decimal("0.3"), None),
        ("table_sum(net sales, none)", 75, "USD"),
        ("table_average([net sales])", 25, "USD"),
        ("table_max([net sales]) - table_min([net sales])", 30, "USD"),
    ],
)
def test_programs_give_amounts_with_units(program, value, unit):
    assert (run(program).value, run(program).unit) == (value, unit)


@pytest.mark.parametrize(
    ("program", "holds"),
    [
        ("greater(now, before)", True),
        ("before = 1149000000", True),
        ("before = 1151000000", False),
        ("1 < 3 < 2", False),
    ],
)
def test_comparisons_allow_for_printed_precision(program, holds):
    assert run(program) is holds


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("add(now, before), add(#0, area)", "step #1, add.*USD and m2 do not combine"),
        ("now / (before - before)", "step #1.*division by zero"),
        ("now + later", "'later' has no value"),
        ("add(#3, now)", "#3"),
        ("now +", "character 6"),
        ("__import__('os')", "not an operation"),
        ("9 ^ 9 ^ 9", "cannot be raised"),
        ("(" * 500 + "1" + ")" * 500, "nests deeper"),
    ],
)
def test_an_error_says_where_it_is(program, words):
    with pytest.raises(TieoutError, match=words):
        run(program)


expressions = st.recursive(
    st.integers(1, 99).map(lambda number: (str(number), number)),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(
        lambda parts: (
            f"({parts[0][0]} {parts[1]} {parts[2][0]})",
            {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[parts[1]](parts[0][1], parts[2][1]),
        )
    ),
    max_leaves=10,
)


@given(expressions)
def test_the_step_form_and_the_infix_form_mean_the_same(expression):
    text, value = expression
    assert run(text).value == run(str(parse(text))).value == run(parse(text).infix()).value == value


@given(st.text("0123456789.#%()[],+-*/^=< nowadd_", max_size=24))
def test_any_text_gives_a_result_or_our_error(text):
    try:
        result = run(text)
    except TieoutError:
        return
    assert isinstance(result, Amount | bool)
