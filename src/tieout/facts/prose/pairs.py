"""What a figure takes from the tokens beside it: points, a range's other end, or its partner's unit."""

from dataclasses import replace
from itertools import zip_longest

from tieout.core.amounts import PERCENT, Amount
from tieout.core.units import CURRENCIES
from tieout.facts.prose.cues import AFTER_FIGURE
from tieout.facts.prose.token import Token


def with_ranges(tokens: list[Token]) -> list[Token]:
    """The two ends of "5-7%" and "between 5 and 7" are bounds on one figure."""
    moves = any(token.kind in ("up", "down", "change") for token in tokens)
    for at in [at for at, token in enumerate(tokens[:-2]) if token.figure]:
        (low, joint, high), before = tokens[at : at + 3], tokens[max(0, at - 2) : at]
        if not low.figure or not high.figure or low.figure.amount.unit != high.figure.amount.unit:
            continue
        if low.figure.amount.value >= high.figure.amount.value:
            continue
        opens = bool(before) and before[-1].kind == "from"
        between = opens and (joint.kind == "and" or before[0].words[:1] in (("ranged",), ("ranges",), ("ranging",)))
        if between or (not opens and (joint.kind == "dash" or (joint.kind == "to" and not moves))):
            tokens[at : at + 3] = replace(low, hedge="over"), replace(joint, kind="and"), replace(high, hedge="under")
            tokens[at - opens : at] = [replace(word, kind="of") for word in tokens[at - opens : at]]
    return tokens


def with_points(tokens: list[Token]) -> list[Token]:
    """Percentage points and multiples join their figure."""
    return [
        _in_points(token, following) if token.figure and following and following.kind in AFTER_FIGURE else token
        for token, following in zip_longest(tokens, tokens[1:])
        if token.figure or token.kind not in AFTER_FIGURE
    ]


def with_units(tokens: list[Token]) -> list[Token]:
    """A bare number takes the unit of the one that it is paired with."""
    places = [at for at, token in enumerate(tokens[:-2]) if token.figure and tokens[at + 2].figure]
    for at in reversed(places):
        first, joint, second = tokens[at : at + 3]
        if joint.kind in ("to", "and", "dash", "or", "open"):
            tokens[at + 2] = second = _in_currency_of(second, first) if joint.kind != "open" else second
            tokens[at] = _like(first, second)
    for at in places:
        if tokens[at + 1].kind == "open" and [token.words for token in tokens[at + 3 : at + 4]] != [("per",)]:
            tokens[at + 2] = _like(tokens[at + 2], tokens[at])  # "571 tkr (525)"
    return tokens


def _in_points(token: Token, unit: Token) -> Token:
    assert token.figure
    amount, hundredths = token.figure.amount, 100 if unit.kind == "basis_points" else 1
    if unit.kind != "times":
        amount = Amount(amount.value / hundredths, PERCENT, 1, amount.slack / hundredths)
    figure = replace(token.figure, amount=amount, end=unit.end)
    return replace(token, end=unit.end, figure=figure, note="times" if unit.kind == "times" else "points")


def _in_currency_of(token: Token, first: Token) -> Token:
    """In "$1.2-1.3 billion" one end has the currency and the other the scale."""
    assert token.figure
    assert first.figure
    own, model = token.figure.amount, first.figure.amount
    if own.unit or own.scale == 1 or model.scale > 1 or model.unit not in CURRENCIES:
        return token
    return replace(token, figure=replace(token.figure, amount=replace(own, unit=model.unit)))


def _like(token: Token, other: Token) -> Token:
    assert token.figure
    assert other.figure
    own, model = token.figure.amount, other.figure.amount
    comparable = abs(model.value) / model.scale / 50 <= abs(own.value) <= abs(model.value) / model.scale * 50
    if own.scale > 1 or own.unit not in (None, model.unit) or not comparable or other.note == "times":
        return token
    amount = Amount(own.value * model.scale, model.unit, model.scale, own.slack * model.scale)
    return replace(token, figure=replace(token.figure, amount=amount), note=token.note or other.note)
