"""A sentence of a working, parted into its formulas, its remarks, and the plain words that say what it claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from tieout.core.amounts import PERCENT
from tieout.core.numbers import Convention
from tieout.facts.prose.token import Token
from tieout.jobs.check.steps.formulas import EQUALS, Step, steps_in
from tieout.jobs.check.steps.wording import Remark, blanked, remarks_in
from tieout.read.document import Line as PrintedLine
from tieout.read.document import Passage, Text

_RUNS_ON = re.compile(r"[-−–+*/×÷=≈(,]$|\b[a-z]{1,3}$")
_GOES_ON = re.compile(r"[-−–+*/×÷)a-z]")
_LABELLED = re.compile(r"[^:.]{1,40}: [^a-z]{,6}\d")
_DIGITS = re.compile(r"[$€£]?\d(?:[\d,.]*\d)?(?:%|-[KQ])?")
_EMPTY_BRACKETS = re.compile(r"\([\s,]*\)")
_LOOSE_COMMAS = re.compile(r"^[\s,]+|,(?=\s*(?:[,:.]|$))")


@dataclass(frozen=True, slots=True)
class Line:
    """`plain` is the sentence with blanks for its remarks and formulas."""

    plain: str
    steps: Sequence[Step]
    remarks: Sequence[Remark]
    skipped: Sequence[Token]  # the numbers in its remarks
    leads_in: bool  # to what follows, with a colon

    @property
    def kinds(self) -> frozenset[str]:
        """The kinds of its remarks, by their names in wording.toml."""
        return frozenset(remark.kind for remark in self.remarks)

    @property
    def equals(self) -> list[Token]:
        """Its equals signs, which are read as a colon is."""
        return [Token("is", *sign.span()) for sign in EQUALS.finditer(self.plain)]

    @property
    def asides(self) -> list[tuple[int, int]]:
        """The stretches that quote a row's label with figures of its own, as "net of allowances of $33" does."""
        return [(remark.start, remark.end) for remark in self.remarks if remark.kind == "label"]

    @property
    def scale(self) -> int | None:
        return next((remark.scale for remark in reversed(self.remarks) if remark.scale), None)

    def scaled(self, tokens: Sequence[Token]) -> list[Token]:
        """Return its tokens, with the scale of "5,466 (in thousands)" in that figure."""
        scales = {len(self.plain[: one.start].rstrip(" (")): one.scale for one in self.remarks if one.scale}
        return [_in_scale(token, scales.get(token.end)) for token in tokens]


def _in_scale(token: Token, scale: int | None) -> Token:
    figure = token.figure
    if not scale or not figure or figure.amount.scale > 1 or figure.amount.unit == PERCENT:
        return token
    return replace(token, figure=replace(figure, amount=figure.amount.times(Decimal(scale))))


def line_of(text: str, convention: Convention, given: Sequence[Token] = ()) -> Line:
    """`given` are stretches that have been read already, such as citations."""
    free = blanked(text, [(token.start, token.end) for token in given])
    remarks = list(remarks_in(free))
    spans = [(remark.start, remark.end) for remark in remarks]
    steps = steps_in(_tidied(blanked(free, spans)), convention)
    plain = _tidied(blanked(text, [*spans, *(span for step in steps for span in _unsaid(step))]))
    idle = [(remark.start, remark.end) for remark in remarks if remark.kind != "label"]
    numbers = {found.span() for span in idle for found in _DIGITS.finditer(text, *span)}
    skipped = [Token("name", *span, note="a remark on the working") for span in sorted(numbers)]
    for result in (step.result for step in steps if step.is_bracketed and step.result):
        plain = blanked(plain, [(result.start - 1, result.start), (result.end, result.end + 1)])
    return Line(plain, steps, remarks, skipped, text.endswith(":"))


def _unsaid(step: Step) -> Iterator[tuple[int, int]]:
    """Yield the stretches of a step that are no part of its name."""
    for at, formula in enumerate(step.formulas):
        if formula.is_in_words and step.opens_with_formula and not at:
            yield from ((term.figure.start, term.figure.end) for term in formula.terms if term.figure)
        else:
            yield formula.start, formula.end


def _tidied(text: str) -> str:
    """Return a text without the brackets and commas that were around what has been blanked."""
    for pattern in (_EMPTY_BRACKETS, _LOOSE_COMMAS):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    return text


def parted(passage: Passage) -> Iterator[Text]:
    """Yield a paragraph, in parts if a line of it is an equation or a labelled figure, which needs no full stop."""
    if not passage.lines[1:]:
        yield passage.content
        return
    run: list[PrintedLine] = [passage.lines[0]]
    for above, line in pairwise(passage.lines):
        is_equation = EQUALS.search(above.text) or EQUALS.search(line.text)
        is_listed = _LABELLED.match(line.text) and (_LABELLED.match(above.text) or above.text.endswith(":"))
        if is_listed or (is_equation and not _RUNS_ON.search(above.text) and not _GOES_ON.match(line.text)):
            yield Passage.of(run).content
            run = []
        run.append(line)
    yield Passage.of(run).content
