"""Relations and culprits in words. Computed figures are written the way that the report writes its own."""

from decimal import Decimal

from tieout.core.amounts import PERCENT, SCALE_WORDS
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.jobs.tie.culprits import Culprit
from tieout.jobs.tie.relation import Relation
from tieout.jobs.tie.slips import slip_between

_LONGEST_LABEL = 80


class Wording:
    def __init__(self, convention: Convention) -> None:
        thousands = " " if convention.spaces else "," if convention.decimal == "." else "."
        self._marks = str.maketrans(",.", thousands + convention.decimal)

    def number(self, value: Decimal, like: Fact) -> str:
        """Return a value in the scale and with the decimals of a printed figure."""
        amount = like.amount
        decimals = max(0, -(2 * amount.slack / amount.scale).adjusted())
        digits = format(value / amount.scale, f",.{decimals}f").translate(self._marks)
        scale = f" {SCALE_WORDS[amount.scale]}" if like.sentence and amount.scale in SCALE_WORDS else ""
        return digits + ("%" if amount.unit == PERCENT else scale)

    def message(self, relation: Relation) -> str:
        stated = _stated(relation.figure)
        if relation.holds:
            return f"{stated}, and {self._basis(relation)}."
        if relation.is_turned:
            return f"{stated}, but {self._turned(relation)}."
        gap = f": a gap of {self.number(abs(relation.gap), relation.figure)}" if relation.weights else ""
        change = f"{relation.change.capitalize()}: " if relation.change else ""
        return f"{change}{stated}, but {self._basis(relation)}{gap}."

    def _turned(self, relation: Relation) -> str:
        first, last = relation.operands[0], relation.operands[-1]
        if relation.operation in ("same", "ratio"):
            return f"{self._basis(relation)}: the wrong sign"
        earlier, later = sorted((first, last), key=lambda fact: fact.period.order if fact.period else ())
        went = "rose" if later.amount.value > earlier.amount.value else "fell"
        return f"it {went} from {earlier.evidence.text} to {later.evidence.text} {_at(first)}: the wrong direction"

    def _basis(self, relation: Relation) -> str:
        first, last = relation.operands[0], relation.operands[-1]
        expected = self.number(relation.expected.value, relation.figure)
        if relation.kind == "prior":
            return f"the earlier report has {first.evidence.text} {_at(first)}"
        if relation.operation == "same":
            return _stated(first)
        if relation.operation == "ratio":
            return f"{working_of(relation)} is {expected}"
        if relation.operation == "growth" or relation.kind == "agree":
            return f"from {last.evidence.text} to {first.evidence.text} {_at(first)} is {expected}"
        return f"its {'rows' if relation.kind == 'foot' else 'parts'} come to {expected}"

    def of_failure(self, relation: Relation) -> Finding:
        rule = relation.change or relation.kind.replace("-", "_")
        return Finding(rule, "high", self.message(relation), evidence=relation.evidence)

    def of_query(self, relation: Relation) -> Finding:
        advice = "They may differ for a good reason, so no tie fails."
        return Finding("difference", "medium", self.message(relation), suggestion=advice, evidence=relation.evidence)

    def of_misreading(self, relation: Relation, figure: Fact) -> Finding:
        advice = f"OCR may have misread {figure.evidence.text} ({figure.evidence.place}), so no tie fails. Look at it."
        evidence = tuple(dict.fromkeys((figure.evidence, *relation.evidence)))
        return Finding("unsure_scan", "medium", self.message(relation), suggestion=advice, evidence=evidence)

    def of_culprit(self, culprit: Culprit) -> Finding:
        figure, value, relations = culprit
        slip, right = slip_between(figure.amount, value), self.number(value.value, figure)
        mends = f"mend {f'{len(relations)} ties' if relations[1:] else 'the tie'}{f' ({slip})' if slip else ''}"
        message = f"{_stated(figure)}, where {right} would {mends}."
        reasons = [
            f"{self._basis(one)[0].upper()}{self._basis(one)[1:]}." if one.figure is figure else self._seen(one)
            for one in relations
        ]
        evidence = dict.fromkeys((figure.evidence, *(piece for one in relations for piece in one.evidence)))
        return Finding("wrong_figure", "high", message, suggestion=" ".join(reasons), evidence=tuple(evidence))

    def _seen(self, relation: Relation) -> str:
        """Return what a relation says of one of its operands."""
        return f"{_stated(relation.figure)}." if relation.operation == "same" else self.message(relation)


def working_of(relation: Relation) -> str:
    """Return a relation's operands as they are printed, with the signs between them."""
    first, *rest = (fact.evidence.text for fact in relation.operands)
    if relation.operation != "sum":
        return " / ".join((first, *rest)) + " − 1" * (relation.operation == "growth")
    terms = (
        f"{'+' if weight > 0 else '−'} {text}" for text, weight in zip((first, *rest), relation.weights, strict=True)
    )
    return " ".join(terms).removeprefix("+ ")


def label_of(fact: Fact) -> str:
    label = " ".join(fact.label.split()) or "Total"
    return label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}…"


def _stated(fact: Fact) -> str:
    """Return a figure with its label, its column or period, and its place."""
    which = fact.column or str(fact.period or "")
    return f"“{label_of(fact)}”{f' ({which})' if which else ''} is {fact.evidence.text} {_at(fact)}"


def _at(fact: Fact) -> str:
    evidence = fact.evidence
    if evidence.page:
        return f"{'in the text ' * bool(fact.sentence)}on page {evidence.page}"
    if evidence.cell:
        return f"in {evidence.cell}"
    title = f"“{fact.section[0][:_LONGEST_LABEL]}”" if fact.section else ""
    where = "in the text" if fact.sentence else f"in {title or 'a table'}"
    return f"{where} on line {evidence.line}" if evidence.line else where
