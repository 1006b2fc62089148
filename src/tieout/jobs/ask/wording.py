"""An answer in words. A figure is written as a working, which `check` runs again."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import PurePath

from tieout.core.amounts import PERCENT, SCALE_WORDS, Amount, plain
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.core.units import is_amount
from tieout.facts.grammar import FILLER
from tieout.facts.terms import terms_of
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.message import AnswerFormat
from tieout.jobs.ask.results import Answer, Status
from tieout.jobs.check.workings import worked
from tieout.match.items import title_of
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries

_DIGITS = Context(prec=15)  # of a value; a quotient has no end
_LONGEST_METRIC = 80  # characters
_NAMED = 3  # rows, in a refusal
POINTS = "percentage points"


def answer_of(question: str, plan: Plan, form: AnswerFormat, status: Status, confidence: float) -> Answer:
    quantity, amount = plan.quantity, plan.quantity.amount
    program, working = quantity.written(in_figures=False), quantity.written(in_figures=True)
    is_points = plan.kind == "difference" and amount.unit == PERCENT
    if plan.kind == "compare":
        sign, headline = ">" if plan.value == "yes" else "<=", str(plan.value).capitalize()
        sides = [(worked(one), one.written(False), one.written(True)) for one in quantity.operands]
        cited, program, working = (f"{a} {sign} {b}" for a, b in zip(*sides, strict=True))
        text = f"{headline}: {cited}."
    else:
        headline = figure(amount, form).replace("%", f" {POINTS}" if is_points else "%")
        text = f"{headline} = {worked(quantity)}."
    if plan.kind in ("max", "min") and (winner := _winner(quantity)):
        text, headline = (
            f"{'Highest' if plan.kind == 'max' else 'Lowest'}: {winner}.\n\n{text}",
            f"{winner}: {headline}",
        )
    return Answer(
        question,
        status,
        text,
        plan.value if isinstance(plan.value, str) else Decimal(plain(_DIGITS.plus(plan.value))),
        None if plan.kind == "compare" else POINTS if is_points else amount.unit,
        round(confidence, 2),
        program,
        tuple(fact.evidence for fact in quantity.facts),
        findings=tuple(_restated(fact, fact.restates) for fact in quantity.facts if fact.restates),
        _headline=headline,
        _working=working if quantity.formula else "",
    )


def _restated(fact: Fact, earlier: Evidence) -> Finding:
    now, before = (f"{one.text} in {PurePath(one.source).name}" for one in (fact.evidence, earlier))
    message = f"“{fact.label}” for {fact.about} is restated: it is {now}, and was {before}."
    return Finding("restated", "low", message, evidence=(fact.evidence, earlier))


def doubting(text: str, other: str | None = None) -> str:
    readings = (text, "Another reading:", other) if other else (text,)
    return "\n\n".join(("Unsure, so look at the source.", *readings))


def refusal(lookup: Lookup) -> str:
    """The metric is named in the user's own words."""
    request = lookup.request
    said = [request.question.text, *(turn.question.text for turn in request.history)]
    spelt = {"".join(words(word)): word for text in reversed(said) for word in re.findall(r"[^\W_]+", text)}
    named = lookup.subjects[0] if request.narrows else request.question.subject
    subject = _trimmed(spelt.get(word, word) for word in named if word.isalpha() and word != "s")
    years = " and ".join(str(period.year) for period in lookup.periods[:2])
    metric = f"{subject[:_LONGEST_METRIC]} {years}".strip() or "the requested"
    return f"NOT IN DATA - cannot provide {metric} figure"


def nearest(lookup: Lookup) -> Iterator[Finding]:
    """Yield what the sources have in place of a figure that they lack: the likeliest rows that share a word with it."""
    said = {term.idea for term in terms_of(lookup.subjects[0])} - lookup.index.untelling
    rows = (one for one in lookup.meant.nearest if not one.formula and (not said or said & one.ideas))
    named = list({series.name: series for series in reversed(list(rows)) if series.name}.values())
    if found := sorted(named, key=lambda series: -series.probability)[:_NAMED]:
        message = f"The nearest that the sources have: {'; '.join(map(_held, found))}."
        yield Finding("nearest", "low", message, evidence=tuple(series.item.facts[0].evidence for series in found))


def _held(series: TimeSeries) -> str:
    periods, fact = [str(period) for period in reversed(series.periods)], series.item.facts[0]
    when = f"{periods[0]} to {periods[-1]}" if periods[4:] else ", ".join(periods)
    aspects = ", ".join(filter(None, (*(one for one in fact.dimensions if one and one not in series.name), when)))
    return f"“{series.name:.{_LONGEST_METRIC}}”" + f" ({aspects})" * bool(aspects)


def figure(amount: Amount, form: AnswerFormat) -> str:
    """In the scale that was asked for, or else in the source's own."""
    is_money = amount.unit != PERCENT and "/" not in (amount.unit or "")
    scale = form.scale if form.scale and is_money and (amount.unit or amount.scale > 1) else amount.scale
    scale = scale if scale in SCALE_WORDS and is_money else 1
    number = amount.value / scale
    decimals = _decimals(number, amount.unit) if form.decimals is None else form.decimals
    digits = format(number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP, Context(prec=60)) + 0, ",f")
    digits = digits.replace(",", " ")  # which no locale takes for a decimal mark
    if amount.unit == PERCENT:
        return f"{digits}%"
    unit = amount.unit if is_amount(f"1 {amount.unit}") else None  # a quotient's unit may have no name
    return " ".join(filter(None, (digits, SCALE_WORDS.get(scale), unit)))


def _decimals(number: Decimal, unit: str | None) -> int:
    """Two, or as many as three significant digits need, or fewer if the number ends before."""
    own = len(plain(number).partition(".")[2])
    is_cents = own == 1 and bool(unit and unit != PERCENT and abs(number) < 1000 and "/" in unit)
    return (
        2 if is_cents else min(own, 0 if abs(number) >= 10**6 else 2 if abs(number) >= 0.1 else 2 - number.adjusted())
    )


def _winner(quantity: Quantity) -> str:
    """What sets the highest or lowest apart from the rest: its country, its row or its year."""
    best = next(
        one for one in quantity.operands if one.amount.value == quantity.amount.value or one is quantity.operands[-1]
    )
    if not best.facts:
        return ""
    fact, others = best.facts[0], [one.facts[0] for one in quantity.operands if one is not best and one.facts]
    if all(title_of(other) == title_of(fact) for other in others):
        return str(fact.period or "")
    name = fact.series.entity if fact.series and fact.series.entity else title_of(fact)
    return " ".join(re.findall(r"[^\W\d_]+", name))


def _trimmed(said: Iterable[str]) -> str:
    kept = list(said)
    while kept and FILLER.issuperset(words(kept[0])):
        kept.pop(0)
    return " ".join(kept)
