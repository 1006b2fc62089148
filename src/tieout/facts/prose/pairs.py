"""What a figure takes from the tokens beside it: points, a range's other end, or its partner's unit."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.core.amounts import PERCENT, Amount
from tieout.core.units import CURRENCIES
from tieout.facts.prose.cues import AFTER_FIGURE
from tieout.facts.prose.token import Token


def with_ranges(tokens: list[Token]) -> list[Token]:
    """The two ends of "5-7%" and "between 5 and 7" are bounds on one figure."""
    moves = any(token.kind in ("up", "down", "change") for token in tokens)
    for at in range(len(tokens) - 2):
        if not tokens[at].figure:
            continue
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


def with_points(tokens: list[Token]) -> Iterator[Token]:
    """Percentage points and multiples join their figure."""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.figure and following and following.kind in AFTER_FIGURE:
            yield _in_points(token, following)
        elif token.kind not in AFTER_FIGURE:
            yield token


def with_units(tokens: list[Token]) -> list[Token]:
    """A bare number takes the unit of the one that it is paired with."""
    for at in range(len(tokens) - 3, -1, -1):
        first, joint, second = tokens[at : at + 3]
        if first.figure and second.figure and joint.kind in ("to", "and", "dash", "or", "open"):
            tokens[at + 2] = second = _in_currency_of(second, first) if joint.kind != "open" else second
            tokens[at] = _like(first, second)
    for at in range(2, len(tokens)):
        if tokens[at - 1].kind == "open" and tokens[at].figure and tokens[at - 2].figure:  # "571 tkr (525)"
            if tokens[at + 1 : at + 2] and tokens[at + 1].words == ("per",):
                continue
            tokens[at] = _like(tokens[at], tokens[at - 2])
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
