"""The verdicts on the operands of a formula that is written out."""

from collections.abc import Iterator, Mapping

from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.phrase import Phrase
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.formulas import Formula, stands_for
from tieout.jobs.check.judge import Judgement
from tieout.jobs.check.workings import Ruling
from tieout.match.index import Index
from tieout.match.series import CONSTANTS, Quantity


def rulings_on_operands(
    formula: Formula, statement: Statement, judged: Mapping[Mention, Judgement], index: Index
) -> list[Ruling]:
    """Each is a step of what the sentence's own figures rest on, or else is printed for something that it names."""
    readings = (judgement.candidate for judgement in judged.values() if judgement.verdict != "unsupported")
    steps = [step for reading in readings if reading for step in _steps(reading.quantity)]
    phrase = statement.mentions[0].phrase
    named = Phrase((*phrase.context, *phrase.subject))
    return [_ruling(operand, statement.content.text, steps, named, index) for operand in formula.operands]


def _steps(quantity: Quantity) -> Iterator[Quantity]:
    yield quantity
    for operand in quantity.operands:
        yield from _steps(operand)


def _ruling(operand: Figure, text: str, steps: list[Quantity], named: Phrase, index: Index) -> Ruling:
    span, amount = (operand.start, operand.end), operand.amount
    if not amount.unit and amount.value in CONSTANTS:
        return Ruling(*span, "skipped", "Not a claim: a constant in a formula.")
    query = index.query(named)
    printed = (
        Quantity(fact.amount, fact.period, fact)
        for item, fact in index.printing(text[slice(*operand.digits)])
        if query.hit(item).matched and query.hit(item).precision >= 0.5
    )
    found = next((one for one in (*steps, *printed) if stands_for(amount, one.amount)), None)
    if not found:
        return Ruling(*span, "unsupported", "Nothing that the sentence names has this figure.", amount=amount)
    places = "; ".join(dict.fromkeys(fact.evidence.place for fact in found.facts))
    reason = f"In the formula it is {found.written(in_figures=False)} ({places})."
    return Ruling(*span, "supported" if found.fact else "derived", reason, found.facts, amount)
