"""A question as a row of pieces: the words that ask, the words that name a subject, periods and numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.core.knowledge import load_toml
from tieout.core.numbers import Convention
from tieout.core.periods import UNKNOWN_CALENDAR, FiscalCalendar, Period
from tieout.core.text import words
from tieout.facts.grammar import FILLER, NUMBERS, PER_YEAR, Phrasebook, meanings_in
from tieout.facts.groups import Group, group_at
from tieout.facts.prose.phrase import Words
from tieout.facts.prose.token import Token
from tieout.facts.prose.tokens import tokens_of
from tieout.match.metrics import Metric

WORDING = load_toml("tieout.jobs.ask", "questions.toml")
_ASKS, _HINTS, _PARAPHRASES = (Phrasebook(meanings_in(WORDING[table])) for table in ("asks", "hints", "paraphrases"))
_SENSES = {sense: Phrasebook(meanings_in({sense: listed})) for sense, listed in WORDING["senses"].items()}
SUBJECT, PERIOD, NUMBER = "X", "Y", "N"
_NAMING = ("word", "name", "until", "age")
_INSIDE_SUBJECT = ("", "of", "open", "close", "dash", "verb", "year", "amount", "scale", PERIOD)
_VERB_FIRST = {"is", "does"}
_HAS = {"has", "have", "had", "har", "hade", "hat", "hatte", "haben"}
OPEN = {"what", "which", "how_much", "how_many", "how", "who", "when", "or"}
_COMPARING = {"up", "down", "versus"}
_YEARS = {"year", "years", "ar", "aren", "ars", "jahre", "jahren", "jahres"}
_AGO = {"earlier", "before", "ago", "prior", "previously", "tidigare", "innan", "sedan", "fruher", "zuvor", "davor"}
_THE = {"the", "these", "those", "all", "de", "dessa", "alla", "die", "diese", "der"}
_LONGEST_SPAN = 30  # years


class Piece(NamedTuple):
    """`gloss` is what the words do, in any language: a list's name in questions.toml or grammar.toml, or X, Y or N."""

    gloss: str
    words: Words = ()
    names: bool = False  # whether its words may be a label's
    period: Period | None = None
    number: Amount | None = None


@dataclass(frozen=True)
class Question:
    text: str
    pieces: tuple[Piece, ...]
    group: Group | None = None
    context: Words = ()  # from what was said beside it
    defined: tuple[Metric, ...] = ()  # the formulas that were spelt out with it
    names_statement: bool = False  # as in "according to the balance sheet"
    typed: str = ""  # its whole message, from which no company's name has been taken out

    @cached_property
    def glosses(self) -> tuple[str, ...]:
        return tuple(gloss for gloss, _ in groupby(piece.gloss for piece in self.pieces if piece.gloss))

    @cached_property
    def words(self) -> Words:
        return tuple(words(self.text))

    @cached_property
    def sides(self) -> tuple[Words, ...]:
        """The subject's parts, as in "the ratio of [debt] to [equity]"."""
        runs = groupby(self.pieces, lambda piece: piece.names or piece.gloss in _INSIDE_SUBJECT)
        said = (tuple(word for piece in run if piece.names for word in piece.words) for _, run in runs)
        return tuple(side for side in said if not FILLER.issuperset(side))

    @cached_property
    def subject(self) -> Words:
        """With the small words that stand between its parts, since "cash from operations" is one phrase."""
        named = [at for at, piece in enumerate(self.pieces) if piece.names and not FILLER.issuperset(piece.words)]
        if named and named[0] and self.pieces[named[0] - 1].gloss == "per":  # "and per flat?"
            named.insert(0, named[0] - 1)
        inside = self.pieces[named[0] : named[-1] + 1] if named else ()
        return tuple(word for p in inside if p.names or p.gloss in ("of", "and", "from", "to") for word in p.words)

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        return tuple(dict.fromkeys(piece.period for piece in self.pieces if piece.period))

    @cached_property
    def numbers(self) -> tuple[Amount, ...]:
        return tuple(piece.number for piece in self.pieces if piece.number)

    @cached_property
    def span(self) -> int:
        """The 3 of "a 3-year average" and of "the last three years"."""
        for at, word in enumerate(self.words):
            count = int(word) if word.isdecimal() and len(word) < 3 else (NUMBERS.at(self.words, at) or (0,))[0]
            if 1 < count <= _LONGEST_SPAN and _YEARS.intersection(self.words[at + 1 : at + 3][: 1 + word.isalpha()]):
                return count
        return 0

    @cached_property
    def is_yes_or_no(self) -> bool:
        """A verb comes first and a comparison follows."""
        first = next((piece for piece in self.pieces if piece.gloss not in ("and", "then", "comma")), Piece(""))
        opens = first.gloss in _VERB_FIRST | {"up", "down"} or bool(_HAS.intersection(first.words))
        is_label = first.gloss in ("up", "down") and not first.words[0].endswith(("de", "te", "eg", "nk", "en"))
        is_german = first.words == ("was",) and bool({"is", "what"}.intersection(self.glosses[1:2]))
        compares = not _COMPARING.isdisjoint(self.glosses) and OPEN.isdisjoint(self.glosses)
        return opens and compares and not is_label and not is_german

    @property
    def counted(self) -> Words:
        """The "flats" of "how many flats"."""
        pairs = pairwise(self.pieces)
        return next((then.words for first, then in pairs if first.gloss == "how_many" and then.gloss == SUBJECT), ())

    @property
    def wants_count(self) -> bool:
        return self.says("how_many") and not self.says("percent", "portion", "points", "times", "amount")

    @property
    def in_a_year(self) -> int:
        """The 12 of "a month" and the 52 of "weekly", or 0."""
        found = (PER_YEAR.at(piece.words, 0) for piece in self.pieces if piece.gloss == "per_period")
        return next((one[0] for one in found if one), 0)

    @property
    def moves(self) -> bool:
        return self.says("change", "up", "down", "cagr")

    @property
    def direction(self) -> int:
        return self.says("up") - self.says("down")

    @cached_property
    def _said(self) -> frozenset[str]:
        return frozenset(self.glosses)

    def says(self, *glosses: str) -> bool:
        return not self._said.isdisjoint(glosses)

    @cached_property
    def senses(self) -> frozenset[str]:
        """The names of the lists under [senses] that have one of its words."""
        starts = range(len(self.words))
        return frozenset(sense for sense, book in _SENSES.items() if any(book.at(self.words, at) for at in starts))

    @property
    def is_about_part(self) -> bool:
        """As "how much of that is land?" is."""
        return (
            ("of", "that") in pairwise(self.glosses) and self.says("how_much", "how_many")
        ) or "thereof" in self.senses

    def only(self, pieces: Sequence[Piece]) -> "Question":
        """A stretch of it, as a question of its own."""
        has_group = any(piece.gloss == "group" for piece in pieces)
        return replace(self, pieces=tuple(pieces), group=self.group if has_group else None)


def read_question(text: str, calendar: FiscalCalendar = UNKNOWN_CALENDAR) -> Question:
    pieces, group = list[Piece](), None
    for is_words, run in groupby(
        tokens_of(text, Convention.of(text), (), calendar), lambda t: not t.figure and not t.period
    ):
        tokens = list(run)
        if not is_words:
            pieces += (piece for token in tokens for piece in _measuring(token, text))
            continue
        for piece, named in _worded(tokens, text):
            pieces.append(piece)
            group = group or named
    for at, piece in enumerate(pieces[1:], 1):
        if pieces[at - 1].gloss == "span" and _AGO.intersection(piece.words):  # "two years earlier"
            pieces[at] = Piece("earlier", piece.words)
    return Question(text, tuple(pieces), group)


def _measuring(token: Token, text: str) -> Iterator[Piece]:
    if not token.figure:
        is_decade = re.search(r"\ds\b", text[token.start : token.end + 2])  # "the 1990s" are not 1990
        said = tuple(words(text[token.start : token.end]))
        yield Piece(SUBJECT, said, names=True) if is_decade else Piece(PERIOD, period=token.period)
        return
    amount, following = token.figure.amount, words(text[token.end : token.end + 12])[:1]
    is_span = amount.unit == "years" or bool(_YEARS.intersection(following))
    if token.figure.worded and _THE.intersection(words(text[: token.start])[-1:]) and not is_span:
        yield Piece("that", tuple(words(text[token.start : token.end])))  # "the two together"
        return
    if token.hedge in ("over", "under"):
        yield Piece("up" if token.hedge == "over" else "down")
    yield Piece("span") if is_span else Piece(NUMBER, tuple(words(text[token.start : token.end])), number=amount)
    if token.note in ("points", "times"):
        yield Piece(token.note)


def _worded(tokens: Sequence[Token], text: str) -> Iterator[tuple[Piece, Group | None]]:
    """A question's own phrases outrank the cues of sentences, unless a cue is longer."""
    spelt = [token.words or tuple(words(text[token.start : token.end])) for token in tokens]
    spelt = [
        ("percent",) if text[t.start : t.end] == "%" else said or ("",) for t, said in zip(tokens, spelt, strict=True)
    ]
    flat = [word for said in spelt for word in said]
    owners = [(token, len(said) - at) for token, said in zip(tokens, spelt, strict=True) for at in range(len(said))]
    at = 0
    while at < len(flat):
        token, left = owners[at]
        group, length = group_at(flat, at) or (None, 0)
        gloss, asked = _ASKS.at(flat, at) or ("", 0)
        meant, said = _PARAPHRASES.at(flat, at) or ("", 0)
        if said > asked:
            yield Piece(SUBJECT, tuple(meant.split()), names=True), None
            at += said
            continue
        if text[token.start : token.end].lower() == "är":  # which is "år" without its diacritics
            piece = Piece("is", ("ar",))
        elif group:
            piece = Piece("group", tuple(flat[at : at + length]))
        elif asked >= left:
            piece = Piece(gloss, tuple(flat[at : at + asked]))
        else:
            piece = _plain(token, tuple(flat[at : at + left]))
        yield piece, group
        at += len(piece.words)


def _plain(token: Token, said: Words) -> Piece:
    if token.note == "a length of time" or (token.kind == "name" and re.fullmatch(r"\d+ year", " ".join(said))):
        return Piece("span", said)
    if token.kind == "per":
        return Piece("per_period", said)
    if token.kind not in _NAMING:
        return Piece(token.kind, said, names=token.kind == "average")
    hint = _HINTS.at(said, 0)
    return Piece(hint[0] if hint else "" if FILLER.issuperset(said) else SUBJECT, said, names=True)
