"""A sentence as a row of tokens: figures, periods, the cues that give it structure, and words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter

from tieout.core.numbers import Convention
from tieout.core.periods import UNKNOWN_CALENDAR, FiscalCalendar
from tieout.core.text import bare, words
from tieout.facts.grammar import CUES, PER_YEAR
from tieout.facts.prose.cues import with_cues, with_hedges
from tieout.facts.prose.figures import find_figures, find_names, find_worded
from tieout.facts.prose.pairs import with_points, with_ranges, with_units
from tieout.facts.prose.token import Token
from tieout.language.periods.sentences import find_periods

_WORD = re.compile(r"[^\W_]+")
_PIECE = re.compile(r"[^\W_]+|[,;:()]| - |(?<=\d|%)-(?=[\d$€£])|%")
_PER = re.compile(r"/| per | an? (?=.*share)| a(?=piece)")
_MARKS = {",": "comma", ";": "break", ":": "is", "(": "open", ")": "close", " - ": "comma", "-": "dash", "%": "word"}
_MOVES = ("hojning", "sankning", "okning", "minskning", "tillvaxt", "wachstum", "anstieg", "ruckgang", "steigerung")
_MOVE_ENDINGS = (*_MOVES, "en")
_ENDS_IN_MOVE = re.compile(rf"(\w{{3,}}?)({'|'.join(_MOVES)})(?:en)?")
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_SURELY_DATE = re.compile(  # with no currency before it and no unit after it
    rf"\b(?:(?:{_MONTH})(?:\s(?:[12]?[1-9]|[123]0|31),)?|[Ii]n|of|for|[Dd]uring|[Ff]iscal|year|and|to|with|from|since)"
    r"\s20\d\d(?=[,.;:)]*$|[,.;:)] | (?:and|to|was|were|is|the|for|as|due|compared|primarily)\b)"
)


def may_have_figure(text: str) -> bool:
    """Return False for a sentence whose only numbers are plainly dates, which half of a filing's are."""
    return any(map(str.isdigit, _SURELY_DATE.sub("", text))) or any(find_worded(fold(text)))


def tokens_of(
    text: str, convention: Convention, given: Sequence[Token] = (), calendar: FiscalCalendar = UNKNOWN_CALENDAR
) -> list[Token]:
    """`given` are stretches that the caller has read already, such as citations."""
    return Scan(text, convention, given, calendar).tokens()


class Scan:
    """A sentence whose figures, periods and names have been found. Its other tokens are made on demand."""

    def __init__(self, text: str, convention: Convention, given: Sequence[Token], calendar: FiscalCalendar) -> None:
        self.text, self._folded, self._given, self._now = text, fold(text), given, calendar.now
        self._taken, self._found = bytearray(len(text)), list[Token]()
        for token in chain(given, _measuring(text, self._folded, convention, calendar, self._taken)):
            if 1 not in self._taken[token.start : token.end]:
                self._taken[token.start : token.end] = b"\1" * (token.end - token.start)
                self._found.append(token)
        self.has_figure = any(token.figure for token in self._found)

    def tokens(self) -> list[Token]:
        tokens = [token for token in self._found if token.kind != "repeat"]
        tokens += _plain(self.text, self._folded, self._taken)
        tokens.sort(key=attrgetter("start"))
        tokens = with_points(with_cues(with_hedges(tokens) if self.has_figure else tokens, self._now))
        tokens = list(_without_attached(tokens, self._given)) if self._given else tokens
        return with_ranges(with_units(tokens)) if self.has_figure else tokens


def _plain(text: str, folded: str, taken: bytearray) -> Iterator[Token]:
    """Yield the marks and words that are left. A compound that ends in "increase" is two words."""
    for piece in _PIECE.finditer(folded):
        (start, end), written = piece.span(), piece[0]
        if 1 in taken[start:end]:
            continue
        if written in _MARKS:
            yield Token(_MARKS[written], start, end)
        elif text[start - 1] == "/" and PER_YEAR.at(("per", written), 0) and written not in folded[:start]:
            yield Token("per", start, end, ("per", written))
        elif len(written) > 8 and written.endswith(_MOVE_ENDINGS) and (move := _ENDS_IN_MOVE.fullmatch(written)):
            yield Token("word", start, start + move.end(1), (move[1],))
            yield Token("word", start + move.end(1), end, (move[2],))
        else:
            yield Token("word", start, end, ("usa" if text[start:end] == "US" else written.casefold(),))


def fold(text: str) -> str:
    folded = bare(text).lower()
    return folded if len(folded) == len(text) else "".join(letter.lower()[0] for letter in bare(text))


def _measuring(
    text: str, folded: str, convention: Convention, calendar: FiscalCalendar, taken: bytearray
) -> Iterator[Token]:
    """The surest readings first, since each takes its stretch from the later ones."""
    periods = list(find_periods(folded, convention, calendar))
    names = [
        Token("name", start, end, tuple(words(folded[start:end])), note=kind) for kind, start, end in find_names(folded)
    ]
    yield from (name for name in names if name.note in ("a web address", "a reference"))
    for period, start, end, repeats in periods:
        kind = "repeat" if repeats else "period" if period else "name"
        yield Token(kind, start, end, period=period, note=None if period else "a date")
    in_cues = {name.start for name in names if _is_in_cue(name, folded)}
    yield from (name for name in names if name.start not in in_cues)
    for figure in (*find_figures(text, folded, convention, taken), *find_worded(folded)):
        if figure.start in in_cues:
            continue
        if (glued := _WORD.match(folded, figure.end)) and not figure.amount.unit and not CUES.at([glued[0]], 0):
            name = folded[figure.start : glued.end()]
            yield Token("name", figure.start, glued.end(), tuple(words(name)), note="a name")
        else:
            per = _PER.split(folded[figure.digits[1] : figure.end], maxsplit=1)[1:]
            said = (
                ("per", *words(per[0].replace("piece", "share")))
                if per
                else ("shares",)
                if figure.amount.unit == "shares"
                else ()
            )
            yield Token("figure", figure.start, figure.end, said, figure=figure)
            if glued:  # "40bps"
                yield Token("word", *glued.span(), (glued[0],))


def _is_in_cue(name: Token, folded: str) -> bool:
    """Return whether a length of time is part of a phrase that looks back, as in "three months earlier"."""
    if name.note != "a length of time":
        return False
    before, after = words(folded[max(0, name.start - 16) : name.start])[-1:], words(folded[name.end : name.end + 32])
    phrases = [*name.words, *after], [*before, *name.words, *after]
    return any((cue := CUES.at(said, 0)) and cue[0] in ("earlier", "period_before") for said in phrases)


def _without_attached(tokens: Iterable[Token], given: Sequence[Token]) -> Iterator[Token]:
    """A citation right after a figure is no part of the sentence. Any other stands in a figure's place."""
    starts, follows_figure = {token.start for token in given if token.kind not in ("name", "word")}, False
    for token in tokens:
        if not (token.start in starts and follows_figure):
            follows_figure = bool(token.figure) and token.start not in starts
            yield token
