"""A verdict in words."""

from collections.abc import Callable
from pathlib import PurePath

from tieout.core.amounts import PERCENT, SCALE_WORDS, Amount, grouped
from tieout.core.periods import Period
from tieout.facts.prose.mentions import Mention
from tieout.jobs.check.judge import Judgement
from tieout.match.quantities import Quantity
from tieout.programs import Interpretation

_OPERATIONS = {
    "change": "the change in ",
    "cagr": "the yearly growth of ",
    "average": "the average of ",
    "sum": "the sum of ",
}


def reason(
    written: str, mention: Mention, judgement: Judgement, restate: Callable[[Amount], str], name_files: bool
) -> str:
    best, amount = judgement.meant, judgement.amount
    if judgement.stranger:
        return f"The sources give no figures for “{judgement.stranger}”."
    if best and judgement.if_scale:
        scale = f"{SCALE_WORDS[judgement.if_scale]}s" if judgement.if_scale > 1 else "whole units"
        said = (
            f"{_what(best)} is {_working(best.quantity)} ({_where(best, name_files)}), in a table that states no scale"
        )
        return _sentence(f"{said}. It agrees if the table is in {scale}")
    if judgement.withheld and best and amount:
        said = f"{_what(best)} is {restate(amount)} ({_where(best, name_files)})"
        return _sentence(f"{said}, but the sentence seems to tell of a calculation that could not be followed")
    if judgement.verdict == "unsupported" or not best or not amount:
        about = f"“{mention.label}”" if mention.label else "this"
        when = f" for {mention.phrase.period}" if mention.phrase.period else ""
        return f"Nothing in the sources gives {about}{when}."
    where, what, right = _where(best, name_files), _what(best), restate(amount)
    working = _working(best.quantity)
    if judgement.verdict == "supported":
        return _sentence(f"{what} is {best.quantity.facts[0].evidence.text}{_scale(best, amount)} ({where})")
    if judgement.verdict == "derived":
        return _sentence(f"{what}: {working} = {_result(amount, best.quantity)} ({where})")
    truth = f"{what} is {right}" + ("" if best.quantity.fact else f", by {working}") + f" ({where})"
    twin = judgement.twin
    match judgement.error:
        case "period" if twin:
            return f"{written} is {_what(twin)}; {_when(best.quantity.period)} is {right} ({where})."
        case "row" if twin and _what(twin) == what:
            heading = "".join(f" under “{text}”" for text in twin.quantity.facts[0].section[-1:])
            return f"{written} is another row of that name{heading} ({_where(twin, name_files)}); {truth}."
        case "row" if twin:
            return f"{written} is {_what(twin)}; {truth}."
        case "unit":
            units = ("percent", "percentage points")[:: 1 if mention.phrase.unit == "points" else -1]
            return f"{written} is the change in {units[0]}, not in {units[1]}; {truth}."
        case "direction":
            went = "rose" if amount.value > 0 else "fell"
            by = (
                f" by {right.removeprefix('-')}"
                if best.quantity.fact
                else f": {working} = {_result(amount, best.quantity)}"
            )
            return _sentence(f"{_named(best)} {went}{by} ({where})")
        case "sign":
            return f"Wrong sign: {what} is {'negative' if amount.value < 0 else 'positive'}, {right} ({where})."
        case "scale" | "currency" | "arithmetic":
            return f"Wrong {judgement.error}: {truth}."
    return _sentence(truth)


def _named(meant: Interpretation) -> str:
    return f"“{meant.series.name}”" if meant.series.name else "the figure"


def _what(meant: Interpretation) -> str:
    period = meant.quantity.period
    fact = meant.quantity.facts[0]
    part, basis, scenario = fact.dimensions
    aspects = [one for one in (part, basis, scenario) if one and one.casefold() not in meant.series.name.casefold()]
    when = f" for {_when(period)}" if period else ""
    when += f" ({', '.join(aspects)})" if aspects else ""
    operation = "" if meant.quantity.fact else _OPERATIONS.get(meant.operation, "")
    return f"{operation}{_named(meant)}{when}"


def _where(meant: Interpretation, name_files: bool) -> str:
    places = dict.fromkeys((PurePath(fact.evidence.source).name, fact.evidence.place) for fact in meant.quantity.facts)
    named = [f"{file}, {place}" if name_files and place != file else place for file, place in places]
    if name_files and len({file for file, _ in places}) == 1:
        named = [named[0], *(place for _, place in list(places)[1:])]
    earlier = next((fact.restates for fact in meant.quantity.facts if fact.restates), None)
    restated = f"; restated from {earlier.text} in {PurePath(earlier.source).name}" if earlier else ""
    return "; ".join(named[:3]) + ("; …" if len(named) > 3 else "") + restated


def _scale(meant: Interpretation, amount: Amount) -> str:
    fact = meant.quantity.facts[0]
    word = SCALE_WORDS.get(fact.amount.scale)
    return "" if not word or fact.sentence or amount.unit == PERCENT or amount.scale == 1 else f" in {word}s"


def _common_scale(quantity: Quantity) -> int:
    """The scale in which all its operands are printed, unless it multiplies or divides unlike things."""
    scales = {(leaf.amount.scale, leaf.amount.unit) for leaf in quantity.leaves}
    return scale if len(scales) == 1 and (scale := scales.pop()[0]) in SCALE_WORDS else 1


def _working(quantity: Quantity) -> str:
    """Over the figures as they are printed."""
    scale = _common_scale(quantity)
    return quantity.spelt(lambda leaf: grouped(leaf.amount.value / scale))


def _result(amount: Amount, quantity: Quantity) -> str:
    is_like_its_terms = "/" not in quantity.written(in_figures=True) and "count" not in quantity.formula
    scale = _common_scale(quantity) if is_like_its_terms and amount.unit != PERCENT else 1
    value = amount.value / scale
    rounded = round(value, 0 if abs(value) >= 1000 and scale == 1 else 2 if abs(value) >= 1 else 4)
    if scale == 1:
        return str(Amount(rounded, amount.unit))
    return f"{grouped(rounded)} {SCALE_WORDS[scale]} {amount.unit or ''}".rstrip()


def _when(period: Period | None) -> str:
    """A whole year, or its last day, goes by its number."""
    is_year = period and not period.interim and (not period.end or str(period.end).endswith("12-31"))
    return str(period.year if period and is_year else period)


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
