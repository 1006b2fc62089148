"""Putting a wrong figure right, in the writer's own units, precision and words."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.core.numbers import MINUS, Convention
from tieout.facts.grammar import opposite_of
from tieout.facts.prose.token import Token
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.judge import Judgement
from tieout.match.periods import PeriodFit

_LADDERS = (
    "thousand million billion trillion",
    "kr tkr mkr mdkr",
    "sek tsek msek",
    "tusen miljoner miljarder",
    "tsd mio mrd",
    "tausend millionen milliarden",
    "k m bn",
)
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹]|\b(?:[A-Z]{3}(?![a-z])|(?i:kr|kronor|euros?|dollars?|pounds|yen|francs)\b)")
_SURE, _SURE_IF_UNRIVALLED = 0.9, 0.8  # the probability from which a figure is corrected
_MOST_PLACES = 12


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def is_correctable(stated: Stated, judgement: Judgement) -> bool:
    """Return whether the source's figure is known to be the one that is meant, in every aspect and in its unit."""
    meant, right, phrase = judgement.meant, judgement.amount, stated.mention.phrase
    if judgement.verdict != "contradicted" or not meant or not right:
        return False
    is_unrivalled = meant.quantity.fact and meant.series.probability >= _SURE and judgement.error != "row"
    has_digits = is_unrivalled and judgement.error == "scale"  # they agree with the one row that can be meant
    if not has_digits and judgement.confidence < (_SURE_IF_UNRIVALLED if is_unrivalled else _SURE):
        return False
    item = meant.series.item
    is_dated = meant.quantity.fit <= PeriodFit.ALIKE or (not item.source.is_report and not meant.quantity.period)
    is_of_kind = judgement.error in ("scale", "currency", "sign", "direction") or stated.is_of_order(right)
    is_of_kind = is_of_kind and not stated.assumed_scale(meant, right)
    return is_dated and is_of_kind and stated.mention.hedge != "not" and phrase.scenario != "hypothetical"


def edits(text: str, stated: Stated, judgement: Judgement, convention: Convention) -> list[Edit]:
    """What to change in the figure's sentence."""
    figure, right, best = stated.mention.figure, judgement.amount, judgement.meant
    if right is None or best is None or figure.told_as or not judgement.error:
        return []
    if judgement.error == "direction" and not stated.mention.is_change:
        return list(_opposite(text, stated.mention.role.move, convention))
    if judgement.error == "scale" and (rescaled := _rescaled(text, stated, right)):
        return [rescaled]
    found = [] if stated.is_near(right) else [Edit(*figure.digits, _digits(text, stated, right, convention))]
    if not stated.has_currency_of(right) and (currency := _CURRENCY.search(text, figure.start, figure.end)):
        code = (right.unit or "").partition("/")[0]
        found.append(Edit(*currency.span(), f"{code} " if currency.end() == figure.digits[0] else code))
    return found + ([] if stated.has_sign_of(best) else list(_other_sign(text, stated, convention)))


def applied(text: str, changes: list[Edit]) -> str:
    pieces, done = list[str](), 0
    for start, end, new in sorted(dict.fromkeys(changes)):
        if start >= done:
            pieces += text[done:start], new
            done = end
    return "".join(pieces) + text[done:]


def restated(text: str, stated: Stated, amount: Amount, convention: Convention) -> str:
    """An amount, written the way that the figure is."""
    figure = stated.mention.figure
    if figure.told_as or not stated.has_currency_of(amount) or text[figure.start] == "[":
        return str(Amount(round(amount.value, 2), amount.unit))
    change = _rescaled(text, stated, amount) or Edit(*figure.digits, _digits(text, stated, amount, convention))
    written = text[figure.start : change.start] + change.text + text[change.end : figure.end]
    return ("-" if amount.value < 0 else "") + re.sub(rf"^(\D*?)[+({MINUS}]|\)", r"\1", written)


def _digits(text: str, stated: Stated, right: Amount, convention: Convention) -> str:
    figure, written = stated.mention.figure, text[slice(*stated.mention.figure.digits)]
    places = (
        len(found[1])
        if (found := re.search(r"[.,](\d+)$", written)) and 2 * figure.amount.slack < figure.amount.scale
        else 0
    )
    unit = 2 * figure.amount.slack * 10**places  # what a written 1 stands for
    value, step = abs(right.value) / unit, Decimal(1).scaleb(-min(places, _MOST_PLACES))
    if written.endswith("000") and not places and value >= 50_000:
        step = Decimal("1e3")
    while (
        value < 10 * step and step.adjusted() > -_MOST_PLACES and value != value.quantize(step)
    ):  # keep two digits that tell
        step /= 10
    whole, _, fraction = f"{value.quantize(step, ROUND_HALF_UP, Context(prec=80)):,f}".partition(".")
    marks = re.findall(r"\D", written) if not figure.worded else []
    point = marks.pop() if places else convention.decimal
    group = marks[0] if marks else "" if len(written) - places > 3 else "," if point == "." else " "
    return whole.replace(",", group) + (point + fraction if fraction else "")


def _rescaled(text: str, stated: Stated, right: Amount) -> Edit | None:
    """The next word up or down, if the digits are right and only "million" is wrong."""
    figure = stated.mention.figure
    for word in re.compile(r"[A-Za-z]+").finditer(text, figure.digits[1], figure.end):
        for ladder in (ladder.split() for ladder in _LADDERS if word[0].lower() in ladder.split()):
            for at, other in enumerate(ladder):
                factor = Decimal(1000) ** (ladder.index(word[0].lower()) - at)
                if factor != 1 and stated.is_near(right.times(factor)):
                    return Edit(*word.span(), cased_like(word[0], other))
    return None


def _other_sign(text: str, stated: Stated, convention: Convention) -> Iterator[Edit]:
    mention, figure = stated.mention, stated.mention.figure
    if not figure.signed and (word := mention.role.move if mention.is_change else mention.sign) and word.end:
        yield from _opposite(text, word, convention)
    elif marks := list(re.compile(rf"[+(){MINUS}]").finditer(text, figure.start, figure.end) if figure.signed else ()):
        yield from (Edit(*mark.span(), "-" if mark[0] == "+" else "") for mark in marks)
    else:
        yield Edit(figure.start, figure.start, "-")


def _opposite(text: str, word: Token | None, convention: Convention) -> Iterator[Edit]:
    written = text[word.start : word.end] if word else ""
    if word and (other := opposite_of(written, in_english=convention.decimal == ".")):
        article = re.search(r"\b([Aa])n? (?:net )?$", text[: word.start])
        if article and "net" not in article[0]:
            yield Edit(*article.span(), f"{article[1]}{'n' if other[0] in 'aeiou' else ''} ")
        yield Edit(word.start, word.end, cased_like(written, other))


def cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word
