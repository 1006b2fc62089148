"""Conversations over a tagged filing, whose answers come from its tags."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from conversations import conversations_about
from filings import Filing
from invented.world import EN, Figure, Line, When, World
from labels import printed
from wordings import PHRASINGS, Labelled, Writer

from tieout.core.facts import Fact
from tieout.match import TimeSeries
from tieout.match.items import Item
from tieout.match.quantities import Quantity
from tieout.taxonomy import concepts

_UNITS = {"USD": "money", "USD/share": "per_share", "percent": "percent"}
_TWISTS = (
    ("dividends_paid", "dividends_per_share", "per share"),
    ("net_result_to_parent", "earnings_per_share", "per diluted share"),
    ("earnings_per_share", "basic_earnings_per_share", "basic"),
    ("basic_earnings_per_share", "earnings_per_share", "diluted"),
)


def conversations_over(filing: Filing, seed: str, talks: int, questions: int) -> list[dict]:
    """Return some conversations, if its year is the calendar's, and some questions that stand alone."""
    writer = Writer(filing, Random(seed))
    world = _world_of(writer, seed)
    turns = [case["turns"] for case in conversations_about(world, talks)] if world else []
    return [{"set": "filings", "turns": some} for some in (*turns, *([turn] for turn in _questions(writer, questions)))]


def _questions(writer: Writer, count: int) -> Iterator[dict]:
    had = {item.concept for item in writer.filing.items}
    for wording in (one for one in writer.wordings(count) if one.is_question and not one.hidden and not one.is_change):
        if wording.fact and (figure := _figure(wording.item, wording.fact)):
            yield {"question": wording.text, "program": f"{printed(figure):f}", "answer": float(figure.amount.value)}
        elif not wording.fact and not (
            wording.concept and (wording.concept in had or concepts()[wording.concept].formulas)
        ):
            yield {"question": wording.text, "program": "", "answer": None}
    for wording in (make() for make in (writer.unheard_of, writer.other_part) * (count // 10) if writer.keys):
        if wording and wording.is_question:
            yield {"question": wording.text, "program": "", "answer": None}


def _figure(item: Item, true: Fact) -> Quantity | None:
    """Return a tagged figure with the sign that answers give it, unless its period or its scale was misread."""
    found = TimeSeries.of(item).at(true.period)
    return next((one for one in found if abs(one.amount.value) == abs(true.amount.value) > 0), None)


def _world_of(writer: Writer, name: str) -> World | None:
    source = writer.filing.source
    if not source.period or not source.entity or not (now := _when(source.period)):
        return None
    lines = {key: line for key, found in writer.wholes.items() if (line := _line(key, found))}
    for (key, part), found in writer.parts.items():
        if key in ("revenue", "operating_result") and key in lines and (line := _line(key, found)):
            line.part_kind, line.part, line.total = "segment", [[part.removeprefix("Total ")]] * 3, lines[key]
            lines[f"{key} {part}"] = line
    for key, line in lines.items():
        if key != "revenue" and line.table == "income_statement" and line.unit == "money" and not line.part:
            line.total = lines.get("revenue")
    twists = [(a, b, [[words], [], []]) for a, b, words in _TWISTS if a in lines and b in lines]
    entity = [[source.entity.short_name, "the company"], [], []]
    return (
        World([Path(name)], now, list(lines.values()), EN, "USD", entity, name=name, twists=twists) if lines else None
    )


def _line(key: str, found: list[Labelled]) -> Line | None:
    found = [one for one in found if one.item.is_primary or one.part]
    if key not in concepts() or not found or not (unit := _UNITS.get(found[0].fact.amount.unit)):
        return None
    figures = {
        when: Figure(float(figure.amount.value), (printed(figure),), float(2 * figure.amount.slack))
        for one in found
        if (when := _when(one.fact.period)) and (figure := _figure(one.item, one.fact))
    }
    names = [concepts()[key].name, *concepts()[key].english_names, *PHRASINGS.get(key, {}).get("names", ())]
    is_balance, table = not found[0].fact.period.months, found[0].item.statement
    return Line(key, [names, [], []], unit, figures, is_balance=is_balance, table=table) if figures else None


def _when(period) -> When | None:
    end = period.end
    is_plain = end and end.day > 27 and (period.year, 3 * (period.quarter or 4)) == (end.year, end.month)
    return When(period.year, period.quarter or 4, period.months) if is_plain and period.months is not None else None
