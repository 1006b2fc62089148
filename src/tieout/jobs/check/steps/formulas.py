"""The arithmetic that a sentence writes out, in figures or in words: "Margin = profit / sales = 5 / 20 = 25%"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from tieout.calc import parse
from tieout.core.amounts import PERCENT
from tieout.core.errors import CalculationError
from tieout.core.numbers import Convention
from tieout.core.patterns import lazy
from tieout.facts.prose.figures import Figure, find_figures
from tieout.facts.prose.tokens import fold, tokens_of
from tieout.jobs.check.steps.wording import GIVES, OPERATORS, blanked
from tieout.match.quantities import CONSTANTS

EQUALS = re.compile(r"(?<![<>!])(?:~?=+>?|[≈≃≅])")
_WORDED = "|".join(OPERATORS.values())
_MAY_HAVE_STEP = lazy(rf"[=≈≃≅→⇒+*/×÷^]|\d\D{{0,12}} [-−–x] |\b(?:{_WORDED})\b")
# No number is read after these signs, as in a date or a name.
_BEFORE_NUMBER = re.compile(r"\d\d?/\d\d?/\d{2,4}(?![.,]?\d)|(?:19|20)\d\d/\d\d\b|(/(?=[\d.])|(?<=[\d)])x(?=[\d(]))")
_LEXEME = lazy(
    rf"(?P<equals>{EQUALS.pattern})|(?P<open>[(\[{{])|(?P<close>[)\]}}])"
    r"|(?P<operator>\*\*|[+*/×÷^·⋅]|(?<= )[-−–x](?= )|(?<![^\s(\d)%=])[-−–](?=[(\d$€£])|(?<=[\d)])x(?=[\d(]))"
    rf"|(?P<worded>\b(?:{_WORDED})\b)|(?P<gives>{GIVES})|(?P<stop>[:;]|, |\b(?:or|as|eller|oder)\b)"
)
_SYMBOLS = {"**": "^", "÷": "/"} | dict.fromkeys("−–", "-") | dict.fromkeys("×x·⋅", "*")
_SURELY_ARITHMETIC = re.compile(r" [+*/×÷x] |\)\s*[/*×÷]|[/*×÷^]\s*\(")  # a lone dash or slash may be a range or a list
_BEFORE_QUOTIENT = re.compile(r"(?:^|[(:]|\b(?:as|by|i\.e\.,?))$")
_LETTER = re.compile(r"[^\W\d_]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CONSTANTS = CONSTANTS | set(map(Decimal, ("0.5", "0.25", "0.33", "0.333", "0.3333", "30", "90", "366", "365.25")))
_MOST_TERMS = 60  # in a formula; and formulas and results in a sentence


@dataclass(frozen=True, slots=True)
class Term:
    """An operand: a figure, a name, or a figure with its name."""

    figure: Figure | None
    name: str = ""
    is_bracketed: bool = False  # which may be how a minus is written

    @property
    def is_constant(self) -> bool:
        """Whether it may be a count of periods or days, or a factor such as 100."""
        amount = self.figure and self.figure.amount
        is_bare = amount and (
            amount.unit in (None, "days", "years") or (amount.unit == PERCENT and amount.value == 100)
        )
        return bool(amount and is_bare and abs(amount.value) in _CONSTANTS)


@dataclass(frozen=True, slots=True)
class Formula:
    start: int
    end: int
    program: str  # over x0, x1 and so on, which are its terms
    terms: tuple[Term, ...]

    @property
    def is_in_words(self) -> bool:
        return not all(term.figure for term in self.terms)


@dataclass(frozen=True, slots=True)
class Step:
    """Formulas that are said to be equal, and the figure that they are said to give. Either may be on another line."""

    start: int
    formulas: tuple[Formula, ...]
    result: Figure | None
    opens_with_formula: bool = False  # it has no name, so its first formula says what it is
    is_bracketed: bool = False  # its result is, which may be how a minus is written


class _Piece(NamedTuple):
    kind: str  # a group of _LEXEME, or "term"
    start: int
    end: int
    figure: Figure | None = None


def steps_in(text: str, convention: Convention) -> list[Step]:
    if not _MAY_HAVE_STEP.search(text):
        return []
    chains: list[list[tuple[str, list[_Piece]]]] = []
    for link, run in _runs(list(_pieces(text, convention))):
        goes_on = link == "equals" or (link == "gives" and chains and chains[-1][-1][1][1:])
        is_unit = not link and not run[1:] and not run[0].figure  # the "days" of "(a / b) days = 5"
        if not chains or not (goes_on or is_unit):
            chains.append([])
        if not is_unit or not chains[-1]:
            chains[-1].append((link, run))
    steps = [step for chain in chains for step in _steps(text, chain)]
    return steps if sum(len(step.formulas) + 1 for step in steps) <= _MOST_TERMS else []


def _pieces(text: str, convention: Convention) -> Iterator[_Piece]:
    """Yield the signs of a sentence, and the terms between them. A term has one figure at most."""
    figures, whole = _figures(text, convention)
    signs = [_Piece(str(one.lastgroup), *one.span()) for one in _LEXEME.finditer(blanked(text, whole, "0"))]
    at, waiting = 0, list(reversed(figures))
    for sign in (*_without_plain_brackets(signs), _Piece("stop", len(text), len(text))):
        while waiting and waiting[-1].start < sign.start:
            figure = waiting.pop()
            end = figure.end if waiting and waiting[-1].start < sign.start else sign.start
            yield _Piece("term", at, end, figure)
            at = end
        if any(map(str.isalnum, text[at : sign.start])):
            yield _Piece("term", at, sign.start)
        yield sign
        at = sign.end


def _figures(text: str, convention: Convention) -> tuple[list[Figure], list[tuple[int, int]]]:
    """Return a sentence's figures, and the stretches in which no sign counts: those, its dates and its names."""
    apart = _BEFORE_NUMBER.sub(lambda found: "*" if found[1] else found[0], text)
    others = [token for token in tokens_of(apart, convention) if token.kind in ("period", "name")]
    spans = [(token.start, token.end) for token in others if not _is_operand(apart, token.start, token.end)]
    spans += (
        (first.end, second.start)
        for first, second in pairwise(others)
        if first.period and second.period and text[first.end : second.start].strip() in ("-", "–")
    )
    free = blanked(apart, spans)
    figures = list(find_figures(free, fold(free), convention))
    ends = {figure.end for figure in figures}
    figures = [_without_operator(figure, free, ends) for figure in figures]
    return figures, [*spans, *((figure.start, figure.end) for figure in figures)]


def _is_operand(text: str, start: int, end: int) -> bool:
    """Return whether what looks like a year or a list number is an operand, as in "= 2010 + 1999 =" and "/ (2)"."""
    before, after = text[max(0, start - 3) : start].strip()[-1:], text[end : end + 3].strip()[:1]
    if text[start] == "(":
        return before in set("+*/×÷^")
    return bool(_YEAR.fullmatch(text, start, end) and before and after and {before, after} <= set("=+*/×÷"))


def _without_operator(figure: Figure, text: str, ends: set[int]) -> Figure:
    """A plus or a minus that follows a figure or a bracket is no sign of the next figure."""
    before = len(text[: figure.start].rstrip()) if text[figure.start] in "+-−–" else 0
    if not before or not (before in ends or text[before - 1] == ")" or text[figure.start + 1] == " "):
        return figure
    start = figure.start + 1 + (text[figure.start + 1] == " ")
    is_negative = any(sign in text[start : figure.digits[0]] for sign in "-−–(")  # as in "5 + -3"
    amount = replace(figure.amount, value=abs(figure.amount.value) * (-1 if is_negative else 1))
    return replace(figure, amount=amount, start=start, signed=is_negative)


def _without_plain_brackets(signs: Sequence[_Piece]) -> list[_Piece]:
    """A bracket that holds no arithmetic is part of its term, and one without a partner ends a formula."""
    kept, opened = list[_Piece](), list[int]()
    for sign in signs:
        if sign.kind == "open":
            opened.append(len(kept))
        elif sign.kind == "close" and not opened:
            sign = sign._replace(kind="stop")
        elif sign.kind == "close":
            at = opened.pop()
            if not any(one.kind in ("operator", "worded", "equals") for one in kept[at : at + _MOST_TERMS]):
                del kept[at:]
                continue
        kept.append(sign)
    for at in opened:
        kept[at] = kept[at]._replace(kind="stop")
    return kept


def _runs(pieces: Sequence[_Piece]) -> Iterator[tuple[str, list[_Piece]]]:
    """Yield each stretch in which terms and operators take turns, with the kind of sign that stands before it."""
    run, link = list[_Piece](), "stop"
    for piece in pieces:
        is_sign = piece.kind in ("equals", "gives", "stop")
        is_complete = bool(run) and run[-1].kind in ("term", "close")
        if is_sign or (is_complete and piece.kind in ("term", "open")):
            if trimmed := _trimmed(run):
                yield link, trimmed
                link = ""
            run, link = [], piece.kind if is_sign and link not in ("equals", "gives") else link
        if not is_sign:
            run.append(piece)


def _trimmed(run: list[_Piece]) -> list[_Piece]:
    """Return a stretch without the brackets and operators at its ends that belong to what is around it."""
    start, end = 0, len(run)
    depth = sum((piece.kind == "open") - (piece.kind == "close") for piece in run)
    while start < end and (run[start].kind in ("close", "worded") or (run[start].kind == "open" and depth > 0)):
        start, depth = start + 1, depth - (run[start].kind == "open") + (run[start].kind == "close")
    while start < end and run[end - 1].kind != "term" and (run[end - 1].kind != "close" or depth < 0):
        end, depth = end - 1, depth - (run[end - 1].kind == "open") + (run[end - 1].kind == "close")
    return run[start:end]


def _steps(text: str, chain: Sequence[tuple[str, list[_Piece]]]) -> Iterator[Step]:
    """Yield the step of some stretches that are said to be equal, if they are one."""
    is_equation = any(link == "equals" for link, _ in chain)
    sides = [_formula(text, run) or _sole_figure(run) for _, run in chain]
    formulas = [side for side in sides if isinstance(side, Formula)]
    after = sides[sides.index(formulas[-1]) :] if formulas else sides[chain[0][0] != "equals" :]
    before = sides[:1] if formulas and chain[1:] and chain[1][0] == "equals" else []
    result = next((side for side in (*after, *before) if isinstance(side, Figure)), None)
    if not is_equation:
        formulas = [one for one in formulas if _is_arithmetic(text, one, bool(result))]
    if formulas or (is_equation and result):
        is_first = bool(formulas) and formulas[0] is sides[0] and chain[0][0] != "equals"
        is_bracketed = bool(
            result and text[result.start - 1 : result.start] + text[result.end : result.end + 1] == "()"
        )
        yield Step(chain[0][1][0].start, tuple(formulas), result, is_first, is_bracketed)


def _sole_figure(run: Sequence[_Piece]) -> Figure | None:
    terms = [piece for piece in run if piece.kind == "term"]
    return terms[0].figure if len(terms) == 1 else None


def _is_arithmetic(text: str, formula: Formula, has_result: bool) -> bool:
    """Without an equals sign, a formula must be more than a list, a range or a dash in a sentence."""
    written, before = text[formula.start : formula.end], text[max(0, formula.start - 24) : formula.start].strip()
    if set(formula.program).isdisjoint("+-*^(") and not has_result and not _BEFORE_QUOTIENT.search(before):
        return False  # "sales were 5 / 4 in the two years"
    if not formula.is_in_words:
        first, second = (term.figure.amount.value for term in formula.terms[:2] if term.figure)
        explains_figure = written.startswith("(") and first > second  # "5 (8 - 3)", which is no range
        is_spaced = (has_result or explains_figure) and re.search(rf" (?:[-−–]|{_WORDED}) ", written)
        return bool(_SURELY_ARITHMETIC.search(written) or is_spaced)
    is_plain = all(term.is_constant for term in formula.terms if term.figure)
    return is_plain and bool(_SURELY_ARITHMETIC.search(written))


def _formula(text: str, run: Sequence[_Piece]) -> Formula | None:
    pieces = [piece for piece in run if piece.kind == "term"]
    if not 1 < len(pieces) <= _MOST_TERMS:
        return None
    counts = accumulate(piece.kind == "term" for piece in run)
    program = "".join(
        f"x{count - 1}" if piece.kind == "term" else _symbol(piece.kind, text[piece.start : piece.end])
        for piece, count in zip(run, counts, strict=True)
    )
    try:
        parse(program)
    except CalculationError:
        return None
    pieces = _without_outer_words(text, pieces, run)
    start = pieces[0].start if run[0].kind == "term" else run[0].start
    end = pieces[-1].end if run[-1].kind == "term" else run[-1].end
    return Formula(start, end, program, tuple(_term(text, piece) for piece in pieces))


def _symbol(kind: str, written: str) -> str:
    if kind == "worded":
        return next(symbol for symbol, pattern in OPERATORS.items() if re.fullmatch(pattern, written))
    return {"open": "(", "close": ")"}.get(kind) or _SYMBOLS.get(written, written)


def _without_outer_words(text: str, pieces: list[_Piece], run: Sequence[_Piece]) -> list[_Piece]:
    """Words before the first figure or after the last are the sentence's, unless the other figures have such too."""
    first, last = pieces[0], pieces[-1]
    named_before = any(one.figure and _LETTER.search(text, one.start, one.figure.start) for one in pieces[1:])
    named_after = any(one.figure and _LETTER.search(text, one.figure.end, one.end) for one in pieces[:-1])
    if first.figure and first is run[0] and not named_before:
        first = first._replace(start=first.figure.start - (text[first.figure.start - 1 : first.figure.start] == "("))
    if last.figure and last is run[-1] and not named_after:
        last = last._replace(end=last.figure.end + (text[last.figure.end : last.figure.end + 1] == ")"))
    return [first, *pieces[1:-1], last]


def _term(text: str, piece: _Piece) -> Term:
    figure = piece.figure
    before, after = (
        (text[piece.start : figure.start], text[figure.end : piece.end])
        if figure
        else (text[piece.start : piece.end], "")
    )
    name = " ".join(re.sub(r"[][(){}]", " ", f"{before} {after}").split())
    return Term(figure, name, before.strip() == "(" and after.strip() == ")")
