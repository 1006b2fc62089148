"""Formulas that a question spells out: "ROA is defined as: net income / (average total assets)"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tieout.calc import parse
from tieout.core.amounts import plain
from tieout.core.errors import CalculationError
from tieout.facts.grammar import meanings_in
from tieout.jobs.ask.question import WORDING, Question, read_question
from tieout.match.metrics import Line, Metric
from tieout.match.quantities import CONSTANTS


def _any_of(table: str, name: str | None = None) -> str:
    phrases = [phrase for phrase, its in meanings_in(WORDING[table]).items() if name in (None, its)]
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))


_OPERATORS = meanings_in(WORDING["operators"])
_DEFINES = [
    re.compile(rf"^(?P<name>.+?)(?: here)?,? (?:{_any_of('defining', 'is')}):? (?P<formula>.+)", re.IGNORECASE),
    re.compile(
        rf"^(?:.*\b)?(?:{_any_of('defining', 'define')}) (?P<name>.+?) (?:as|som|als):? (?!an? )(?P<formula>.+)",
        re.IGNORECASE,
    ),
    re.compile(r"^(?P<name>[^=?]+?) ?= ?(?P<formula>[^=?]+)$"),
]
_SYMBOLS = rf"([()*/+×]|(?<!\d) - |(?<=\d) - (?!(?:FY ?)?\d{{4}}\W*(?:$|[()]))|\b(?:{_any_of('operators')})\b)"
# A bracket that follows a word and holds no arithmetic only explains.
_REMARK = re.compile(r"\[[^\]]*\]|(?<=[\w&]) \((?:(?! - )[^()*/+])*\)")
_RATIO_OF = re.compile(r"^(?:the )?ratio of (.+?) to (.+)", re.IGNORECASE)
_SUM_OF = re.compile(r"^(?:the )?sum of (.+?) and (.+)", re.IGNORECASE)


class Definition(NamedTuple):
    name: str
    pieces: Sequence[str]  # lines and operators in turn


def definition_in(sentence: str) -> Definition | None:
    found = next(filter(None, (pattern.match(sentence.rstrip(". ")) for pattern in _DEFINES)), None)
    if not found or sentence.endswith("?"):
        return None
    pieces = _pieces(found["formula"])
    return Definition(found["name"], pieces) if len(pieces) > 1 else None


def formulas_in(definitions: Sequence[Definition], question: Question, text: str) -> Iterator[Metric]:
    """A question may also be a formula itself. `text` is the question as typed, with its abbreviations."""
    year = max((period.year for period in question.periods), default=None)
    if not definitions and re.search(r" [*/+×] ", question.text) and not question.says("ratio", "portion"):
        definitions = [Definition(" ".join(question.subject), _pieces(question.text))]
    for name, pieces in definitions:
        named = read_question(name) if read_question(name).subject else question  # "it is defined as"
        spelt_out, is_short_for, _ = text.partition(f"({name})")
        names = (named.subject, *(read_question(spelt_out).sides[-1:] if is_short_for else ()))
        with suppress(CalculationError):
            yield _metric(tuple(map(" ".join, names)), pieces, year)


def in_symbols(pieces: Sequence[str]) -> str:
    return "".join(_OPERATORS.get(piece.lower(), piece) for piece in pieces)


def _pieces(formula: str) -> list[str]:
    formula = _SUM_OF.sub(r"\1 + \2", _RATIO_OF.sub(r"(\1) / (\2)", formula))
    bare = _REMARK.sub(lambda found: found[0] if _ends_in_operator(formula[: found.start()]) else "", formula)
    return re.split(_SYMBOLS, bare, flags=re.IGNORECASE)


def _ends_in_operator(text: str) -> bool:
    return not re.split(_SYMBOLS, text, flags=re.IGNORECASE)[-1].strip()


def _metric(names: tuple[str, ...], pieces: Sequence[str], year: int | None) -> Metric:
    said = [read_question(piece) for piece in pieces[::2]]
    latest = max((period.year for one in said for period in one.periods), default=year or 0)
    lines: dict[Line, str] = {}

    def written(term: Question) -> str:
        def name(lag: int) -> str:
            return lines.setdefault(Line(words, lag), f"x{len(lines)}")

        words = tuple(word for word in term.subject if word != "average")
        lags = sorted(latest - period.year for period in term.periods) or [0]
        if not words:
            if any(number.value not in CONSTANTS for number in term.numbers):
                raise CalculationError("a formula's numbers must be counts of periods or scales")
            return " ".join(plain(number.value) for number in term.numbers)
        now, then = lags[0], max(lags[-1], lags[0] + 1)
        if term.says("average"):
            return f"table_average({', '.join(map(name, range(now, then + 1)))})"
        return f"({name(now)} - {name(then)})" if term.says("change", "up") else name(now)

    operators = [_OPERATORS.get(piece.lower(), piece) for piece in pieces[1::2]]
    formula = "".join(f"{written(term)} {operator} " for term, operator in zip(said, [*operators, ""], strict=True))
    if not (program := parse(formula)).steps or all(line.lag for line in lines):
        raise CalculationError("a formula needs arithmetic, and a line for its own year")
    named = {name: line for line, name in lines.items()}
    return Metric(names, program.infix(), tuple(named[name] for name in program.names))
