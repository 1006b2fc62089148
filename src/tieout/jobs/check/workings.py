"""A figure with its arithmetic written out: 25% = “Profit” [citation] / “Sales” [citation]. It is simply run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from tieout.calc import execute, parse
from tieout.calc.operations import equal
from tieout.core.amounts import PERCENT, Amount, plain
from tieout.core.errors import CalculationError
from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.prose.phrase import Phrase
from tieout.jobs.check.citations import Citation, citation_of
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Verdict
from tieout.jobs.check.rulings import Ruling
from tieout.match import Index, Query, match
from tieout.match.items import Item, title_of
from tieout.match.quantities import Quantity, free_constant

_LABEL = re.compile(r"“([^“”]*)” $")
_GIVEN = re.compile(r"(-?\d+(?:\.\d+)?)(%)? \(given\)")
_OPENING = re.compile(r"(?:(?:Yes|No): |(?P<result>[^=“]{1,60}) = )")
_OVER_LISTS = re.compile(r"\b(?=(?:sum|average|min|max)\()")
_MARKUP = re.compile(r"[][“”*_`|<>#\\~&!?=]|\.(?!\d)")
_NAMED = 0.5  # the probability from which a label in other words than the row's is taken for that row


def worked(quantity: Quantity) -> str:
    """The right-hand side. An operand stands for the figure as it is printed, so a turned sign is shown."""

    def cited(leaf: Quantity) -> str:
        if not leaf.fact:
            return f"{plain(leaf.amount.value)}{'%' * (leaf.amount.unit == PERCENT)} (given)"
        operand = f"“{_shown(title_of(leaf.fact))}” {citation_of(leaf.fact)}"
        turned = f"-{operand}" if leaf is quantity else f"(-{operand})"
        return operand if leaf.amount.value == leaf.fact.amount.value else turned

    return quantity.spelt(cited).replace(" * ", " × ").replace("table_", "")


def rulings_on(statement: Statement, index: Index) -> list[Ruling] | None:
    """None unless the whole statement is a working. Words around one could say anything of its result."""
    text = statement.content.text.removesuffix(".")
    opening = _OPENING.match(text)
    labels = [_LABEL.search(text, 0, citation.start) for citation in statement.citations]
    if not opening or not labels or not all(labels):
        return None
    operands = [_operand(c, label, index) for c, label in zip(statement.citations, labels, strict=True) if label]
    operands = sorted([*operands, *_givens(text, operands)], key=lambda operand: operand.start)
    formula, at = "", opening.end()
    for number, operand in enumerate(operands):
        formula, at = f"{formula}{text[at : operand.start]}x{number}", operand.end
    formula = _OVER_LISTS.sub("table_", formula + text[at:])
    said = [token for token in statement.tokens if token.end <= opening.end("result")]
    stated = [token.figure.amount for token in said if token.figure]
    try:
        program = parse(formula)
    except CalculationError:
        return None
    if len(program.names) != len(operands) or not len(said) == len(stated) == bool(opening["result"]):
        return None
    end = opening.end("result") if stated else opening.end() - 2
    return [Ruling(0, end, *_outcome(formula, operands, next(iter(stated), None))), *operands]


def _outcome(
    formula: str, operands: list[Ruling], stated: Amount | None
) -> tuple[Verdict, str, tuple[Fact, ...], Amount | None]:
    facts, program = tuple(fact for operand in operands for fact in operand.facts), parse(formula)
    if free := free_constant(program):
        return "unsupported", f"{free} in its working is neither cited nor marked as given.", facts, stated
    if not all(operand.amount for operand in operands):
        return "unsupported", "A citation in its working does not hold.", facts, stated
    amounts = {f"x{at}": _bare(operand.amount) for at, operand in enumerate(operands) if operand.amount}
    try:
        result = execute(program, amounts).value
    except CalculationError as error:
        return "unsupported", f"Its working cannot be run: {error}.", facts, stated
    if isinstance(result, bool) or not stated:
        holds = result is True and not stated
        return "derived" if holds else "contradicted", f"The comparison {'holds' if holds else 'fails'}.", facts, stated
    currency = (stated.unit or "").partition("/")[0]
    if currency in CURRENCIES and all((fact.amount.unit or "").partition("/")[0] != currency for fact in facts):
        return "contradicted", f"Nothing in its working is in {currency}.", facts, stated
    exact = replace(result, slack=abs(result.value) / 10**12)
    if not equal(replace(_bare(stated), slack=stated.slack * Decimal("1.001")), exact):
        return "contradicted", f"Its working gives {replace(result, value=round(result.value, 4))}.", facts, stated
    return "derived" if program.steps else "supported", "It is what its working gives.", facts, stated


def _bare(amount: Amount) -> Amount:
    """Tables lay their currency on counts too, so only the percent sign can be held against a working."""
    return amount if amount.unit == PERCENT else replace(amount, unit=None)


def _operand(citation: Citation, label: re.Match[str], index: Index) -> Ruling:
    for item, fact in index.printing(citation.value):
        if citation.quotes(fact) and not citation.fault_for(fact) and _names(label[1], item, fact, index):
            reason = f"The citation holds: {fact.evidence.text} ({fact.evidence.place})."
            return Ruling(label.start(), citation.end, "supported", reason, (fact,), fact.amount)
    reason = f"{citation.source} does not give {citation.value} for “{label[1]}” at that place and period."
    return Ruling(label.start(), citation.end, "unsupported", reason)


def _givens(text: str, cited: list[Ruling]) -> Iterator[Ruling]:
    for found in _GIVEN.finditer(text):
        if not any(operand.start <= found.start() < operand.end for operand in cited):
            amount = Amount(Decimal(found[1]), PERCENT if found[2] else None)
            yield Ruling(*found.span(), "skipped", "Not a claim: it is marked as given.", amount=amount)


def _names(label: str, item: Item, fact: Fact, index: Index) -> bool:
    said = tuple(words(label))
    if said == tuple(words(_shown(title_of(fact)))):
        return True
    found = match(Query(Phrase((said,), period=fact.period), is_question=True), index).series
    return any(series.item is item and series.probability >= _NAMED for series in found)


def _shown(title: str) -> str:
    """Without what Markdown would take for markup, or a reader for the end of a sentence."""
    return " ".join(_MARKUP.sub(" ", title.replace("&", " and ")).split())
