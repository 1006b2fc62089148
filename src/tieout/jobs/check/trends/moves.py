"""That a line rose or fell, is above another, or is a profit or a loss."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import NamedTuple

from tieout.facts.grammar import MERITS, opposite_of
from tieout.facts.grammar import SIGNS as SIGN_WORDS
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.phrase import Words
from tieout.facts.prose.roles import MOVES
from tieout.facts.prose.token import Token
from tieout.facts.terms import BURDENS, UNSIGNED, terms_of
from tieout.jobs.check.corrections import Edit, cased_like
from tieout.jobs.check.judge import Error
from tieout.jobs.check.rulings import Ruling
from tieout.jobs.check.trends.subjects import RESULTS, SIGNS, WORDING, Clause
from tieout.match import TimeSeries
from tieout.match.quantities import Quantity
from tieout.programs.over_time import start_of

_MARGINS = tuple((kind, "margin") for kind in ("gross", "operating", "net"))
_RESULTS = {"net": ("net", "income"), "operating": ("operating", "income")}
_MOST_SUBJECTS = 4


class Shown(NamedTuple):
    """What the sources show of one row."""

    holds: bool
    series: TimeSeries
    said: str
    figures: tuple[Quantity, ...]


def moves_in(clause: Clause) -> list[Ruling]:
    """Return the ruling on "sales fell", "margins were higher than in 2023" or "cash was lower than debt"."""
    verbs = [token for token in clause.tokens if token.kind in MOVES and _is_verb(token, clause)]
    if len(verbs) != 1 or WORDING["sustained"].search(clause.text):
        return []
    verb, before, after = verbs[0], clause.before(verbs[0].start), clause.after(verbs[0].end)
    if not clause.only_dates(after):
        is_comparison = after[0].kind == "versus" and verb.kind != "change"
        found = _compared(clause, words_in(before), words_in(after), MOVES[verb.kind]) if is_comparison else None
        return _ruled([found], verb, clause) if found and _is_subject(before) and _is_subject(after[1:]) else []
    if not _is_subject(before):
        return []
    if {term.idea for term in terms_of(words_in(before))} - clause.index.company_ideas == {"margin"}:
        whose = tuple(word for word in words_in(before) if not word.startswith(("margin", "marge")))
        margins = [one for name in _MARGINS if (one := _moved(clause, (*whose, *name), verb))]
        return _ruled(margins, verb, clause) if len({one.holds for one in margins}) == 1 else []
    if whole := _moved(clause, words_in(before), verb):
        return _ruled([whole], verb, clause)
    listed = [words_in(list(run)) for is_joint, run in groupby(before, _is_joint) if not is_joint]
    each = [_moved(clause, subject, verb) for subject in filter(None, listed[:_MOST_SUBJECTS])] if listed[1:] else []
    found_each = [one for one in each if one]
    return _ruled(found_each, verb, clause) if len(found_each) == len(list(filter(None, listed))) else []


def signs_in(clause: Clause) -> list[Ruling]:
    """Return the ruling on "returned to profit", "made a loss" or "free cash flow turned negative"."""
    span = clause.tokens[0].start, clause.tokens[-1].end
    for patterns, kind in product((RESULTS, SIGNS), RESULTS):
        if not (found := patterns[kind].search(clause.text, *span)):
            continue
        before, said = clause.before(found.start()), Token("word", *found.span())
        if not _is_subject(before) or not clause.only_dates(clause.after(found.end())):
            return []
        if patterns is SIGNS:
            subjects = [words_in(before)]
        elif any(token.is_in("pointing") for token in before) and clause.index.owners:
            return []  # "it" may be a segment
        else:
            subjects = [
                (*words_in(before), *_RESULTS[line])
                for line in ([found["line"].lower()] if found["line"] else _RESULTS)
            ]
        shown = [one for subject in subjects if (one := _signed(clause, subject, kind))]
        # A bare "profit" is the bottom line, but is false only if there is no operating profit either.
        return _ruled(shown[:1], said, clause, "sign") if shown and (shown[0].holds or not shown[-1].holds) else []
    return []


def _is_verb(token: Token, clause: Clause) -> bool:
    written = clause.text[token.start : token.end]
    follows_was = any(one.kind == "is" and one.words for one in clause.before(token.start)[-2:])
    is_form = WORDING["past"].fullmatch(written) or (follows_was and WORDING["comparative"].fullmatch(written))
    return bool(is_form and (MOVES[token.kind] or MERITS.at(token.words, 0)))


def _is_joint(token: Token) -> bool:
    return token.kind in ("and", "comma")


def _is_subject(tokens: Sequence[Token]) -> bool:
    return all(token.kind in ("word", "of", "is", "period", "now", "from", "and", "comma") for token in tokens)


def _moved(clause: Clause, subject: Words, verb: Token) -> Shown | None:
    series, phrase = clause.series(subject), clause.phrase(subject)
    end = next(iter(series.at(phrase.period)), None) if series else None
    if series and phrase.unit and not series.is_rate:
        return None
    if not series or not end or not (start := start_of(series, phrase, end)) or end.amount.agrees(start.amount):
        return None
    change = end.amount.value - start.amount.value
    is_unsaid = not phrase.base and not phrase.sequential and not any(one.kind == "earlier" for one in clause.tokens)
    if is_unsaid and end.period and (end.period.interim or end.period.quarter in (1, 2, 3)):
        other = start_of(series, replace(phrase, sequential=True), end)  # a quarter may be set against the one before
        if other and (end.amount.value - other.amount.value) * change <= 0:
            return None
    is_loss = any((SIGN_WORDS.at(subject, at) or (0,))[0] < 0 for at in range(len(subject)))
    signs = {one.amount.value < 0 for one in (start, end)}
    is_plain = is_loss or verb.kind == "change" or series.is_rate
    if (is_loss and series.signed and signs != {True}) or (signs == {True} and not is_plain):
        return None  # what is below zero may grow either way
    direction = MOVES[verb.kind] * (-1 if is_loss and signs == {True} else 1)
    if merit := MERITS.at(verb.words, 0):
        if not (UNSIGNED | BURDENS).isdisjoint(term.idea for term in terms_of(subject)) or not series.signed:
            return None
        direction = merit[0]
    said = f"went from {_figure(start)} in {start.period} to {_figure(end)} in {end.period}"
    return Shown(change * direction > 0, series, said, (end, start))


def _compared(clause: Clause, subject: Words, other: Words, direction: int) -> Shown | None:
    ours, theirs = clause.series(subject), clause.series(other)
    period = clause.phrase(subject).period
    figures = [figure for series in (ours, theirs) if series for figure in series.at(period)[:1]]
    if not ours or not theirs or len(figures) < 2 or figures[0].amount.unit != figures[1].amount.unit:
        return None
    first, second = (figure.amount for figure in figures)
    if first.agrees(second) or min(first.value, second.value) < 0:
        return None
    said = f"is {_figure(figures[0])}, and “{theirs.name}” is {_figure(figures[1])}"
    return Shown((first.value - second.value) * direction > 0, ours, said, tuple(figures))


def _signed(clause: Clause, subject: Words, kind: str) -> Shown | None:
    series, phrase = clause.series(subject), clause.phrase(subject)
    end = next(iter(series.at(phrase.period)), None) if series and series.signed else None
    if not series or not end or not end.amount.value:
        return None
    holds, said = (end.amount.value > 0) == kind.endswith("profit"), f"is {_figure(end)} in {end.period}"
    if not kind.startswith("turn") or not holds:
        return Shown(holds, series, said, (end,))
    start = start_of(series, phrase, end)
    has_turned = start and start.amount.value * end.amount.value < 0
    if not start or (not has_turned and (not end.period or end.period.interim)):
        return None  # it may have turned since the quarter before
    return Shown(bool(has_turned), series, f"{said}, and was {_figure(start)} in {start.period}", (end, start))


def _figure(quantity: Quantity) -> str:
    amount = quantity.amount
    return quantity.fact.evidence.text if quantity.fact else str(replace(amount, value=round(amount.value, 2)))


def _ruled(found: Sequence[Shown], word: Token, clause: Clause, error: Error = "direction") -> list[Ruling]:
    """Return the ruling on a word, by the rows that fail, or by all if none does."""
    shown = [one for one in found if not one.holds] or found
    if not shown:
        return []
    facts = tuple(fact for one in shown for figure in one.figures for fact in figure.facts)
    places = "; ".join(list(dict.fromkeys(fact.evidence.place for fact in facts))[:3])
    reason = f"{'; '.join(f'“{one.series.name}” {one.said}' for one in shown)} ({places})."
    program = " - ".join(f"({one.written(False)})" if one.operands else one.written(False) for one in shown[0].figures)
    confidence = min(1, *(one.series.probability for one in shown))
    ruling = Ruling(word.start, word.end, "derived", reason, facts, program=program, confidence=confidence)
    if shown[0].holds:
        return [ruling]
    written = clause.text[word.start : word.end]
    other = opposite_of(written, in_english=True) if error == "direction" and len(shown) == len(found) else None
    correction = other and cased_like(written, other)
    fixes = (Edit(word.start, word.end, correction),) if correction else ()
    return [replace(ruling, verdict="contradicted", error=error, correction=correction, fixes=fixes)]
