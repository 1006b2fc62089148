"""The verdicts on the operands of a formula that is written out."""

from collections.abc import Iterator, Mapping

from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention
from tieout.facts.terms import WEAK
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.formulas import Formula, stands_for
from tieout.jobs.check.judge import Judgement
from tieout.jobs.check.workings import Ruling
from tieout.match import Index, Query
from tieout.match.items import Item
from tieout.match.quantities import CONSTANTS, Quantity


def rulings_on_operands(
    formula: Formula, statement: Statement, judged: Mapping[Mention, Judgement], index: Index
) -> list[Ruling]:
    """Each is a step of what the sentence's own figures rest on, or else is printed for something that it names."""
    readings = (judgement.meant for judgement in judged.values() if judgement.verdict != "unsupported")
    steps = [step for reading in readings if reading for step in _steps(reading.quantity)]
    phrase = statement.mentions[0].phrase
    named = Query(phrase).sentence
    return [_ruling(operand, statement.content.text, steps, named, index) for operand in formula.operands]


def _steps(quantity: Quantity) -> Iterator[Quantity]:
    yield quantity
    for operand in quantity.operands:
        yield from _steps(operand)


def _ruling(operand: Figure, text: str, steps: list[Quantity], named: frozenset[str], index: Index) -> Ruling:
    span, amount = (operand.start, operand.end), operand.amount
    if not amount.unit and amount.value in CONSTANTS:
        return Ruling(*span, "skipped", "Not a claim: a constant in a formula.")
    printed = (
        Quantity(fact.amount, fact.period, fact)
        for item, fact in index.printing(text[slice(*operand.digits)])
        if _is_named(item, named)
    )
    found = next((one for one in (*steps, *printed) if stands_for(amount, one.amount)), None)
    if not found:
        return Ruling(*span, "unsupported", "Nothing that the sentence names has this figure.", amount=amount)
    places = "; ".join(dict.fromkeys(fact.evidence.place for fact in found.facts))
    reason = f"In the formula it is {found.written(in_figures=False)} ({places})."
    return Ruling(*span, "supported" if found.fact else "derived", reason, found.facts, amount)


def _is_named(item: Item, said: frozenset[str]) -> bool:
    """Return whether a sentence has at least half of the telling words of one of an item's names."""
    return any(0 < len(name.keys() - WEAK) <= 2 * len(said.intersection(name) - WEAK) for name in item.names)
