"""A question without its small talk. A whole document has a row for almost any word, so such words must choose none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.text import words
from tieout.facts.grammar import PER_YEAR, Phrasebook, meanings_in
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import QUALIFIERS, places, terms_of
from tieout.jobs.ask.question import OPEN, PERIOD, SUBJECT, WORDING, Piece, Question, read_question

_FILLER_WORDS = Phrasebook(meanings_in(WORDING["filler"]))
_RESTATING, _INSTEAD = (Phrasebook(meanings_in({one: WORDING["senses"][one]})) for one in ("restated", "instead"))
_CAUSING = Phrasebook(meanings_in({"causing": WORDING["senses"]["causing"]}))
_MEMBERS = (("states",), ("countries",), ("members",), ("member",), ("economies",))
_YEARLY = {"year", "annum", "annually", "ar", "aret", "arligen", "jahr"}
_REMARKING = ("", SUBJECT, "comma", "then", "verb", "is", "of", "break", "amount")
_OPERATORS = ("divided", "minus", "plus", "portion")


def without_filler(question: Question) -> Question:
    """What is taken out stays in the context, where it still accounts for a word of a label like "line of credit"."""
    names = _capitals(question.text)
    pieces = list(_glossed(_until_instead(question.pieces), names))
    pieces = _without_remark(_restated(list(_in_context(pieces, names))))
    kept = {word for piece in pieces if piece.names for word in piece.words}
    dropped = (word for piece in question.pieces if piece.names for word in piece.words if word not in kept)
    return replace(question, pieces=tuple(pieces), context=(*question.context, *dropped))


def without_padding(text: str) -> str:
    """Return a question's text less the words that only pad it, as "bring in" and "on the books" do."""
    pieces = read_question(text).pieces
    verbs_and_names = _words([piece for piece in pieces if piece.names or piece.gloss == "verb"])
    padding = set(verbs_and_names).difference(_words([one for one in _glossed(pieces, _capitals(text)) if one.names]))
    return " ".join(word for word in text.split() if not padding.issuperset(words(word) or [word]))


def _until_instead(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """What follows "rather than" is not asked for."""
    starts = (at for at, piece in enumerate(pieces) if piece.words and _INSTEAD.at(_words(pieces[at:]), 0))
    return pieces[: next(starts, len(pieces))]


def _words(pieces: Sequence[Piece]) -> list[str]:
    return [word for piece in pieces for word in piece.words]


def _capitals(text: str) -> list[str]:
    """Return the words that have a capital inside an English sentence, as the name of a segment has."""
    names = re.findall(r"(?<=\w )[A-Z][a-z]+", text)
    return words(" ".join(names)) if 2 * len(names) < len(text.split()) else []


def _glossed(pieces: Sequence[Piece], names: Sequence[str]) -> Iterator[Piece]:
    said = _words(pieces)
    at, until, gloss = 0, 0, ""
    for piece in pieces:
        found = _FILLER_WORDS.at(said, at) if piece.words and at >= until and piece.words[0] not in names else None
        if found and found[1] >= len(piece.words) and not _is_in_phrase(said, at, at + found[1]):
            gloss, until = found[0].replace("nothing", ""), at + found[1]
        is_filler = piece.words and at < until and (gloss or piece.gloss)  # "the" stays, to hold a subject together
        yield Piece(gloss, piece.words) if is_filler else piece
        at += len(piece.words)


def _is_in_phrase(said: Sequence[str], start: int, end: int) -> bool:
    """Whether some words mean something together with their neighbours, as "line" does in "top line"."""
    before, own, after = said[max(0, start - 2) : start], said[start:end], said[end : end + 2]
    apart = _ideas([*before, *after]) | _ideas(before) | _ideas(own) | _ideas(after)
    return not _ideas([*before, *own, *after]) <= apart


def _in_context(pieces: Sequence[Piece], names: Sequence[str]) -> Iterator[Piece]:
    """Words whose job depends on what follows them."""
    moves = sum(bool(one.period) for one in pieces) > 1 or any(one.gloss in ("up", "down", "change") for one in pieces)
    is_named = any(one.gloss == SUBJECT for one in pieces)
    for at, piece in enumerate(pieces):
        before = pieces[at - 1].gloss if at else ""
        rest = [one for one in pieces[at + 1 :] if one.gloss]
        following = [one.gloss for one in rest[:3]]
        is_dated_twice = [gloss for gloss in following if gloss != "earlier"][:2] == [
            "comma",
            PERIOD,
        ]  # "a year ago, 2019"
        is_article = piece.words == ("det",) and following[:1] in (["max"], ["min"])
        is_yearly = (
            piece.gloss == "cagr"
            and piece.words[-1] in _YEARLY
            and (is_named or "average" in (one.gloss for one in pieces))
            and not moves
        )
        is_members = piece.words in _MEMBERS and before == "group"  # "the GCC states"
        is_idle = is_article or is_yearly or is_members or (piece.gloss in ("span", "earlier") and is_dated_twice)
        if piece.words == ("over",) and following[:1] in ([PERIOD], ["span"]):
            yield Piece("from", piece.words)
        elif piece.words in (("before",), ("fore",)) and rest and _ideas(rest[0].words) == {"depreciation"}:
            yield Piece("minus", piece.words)
        elif piece.words in (("later",), ("senare",), ("spater",)) and before == "span":
            yield Piece("later", piece.words)
        elif (
            piece.gloss == "and"
            and rest[:1]
            and (spread := _spread_over(rest[0]))
            and "per" in (one.gloss for one in pieces[:at])
        ):
            yield Piece("per_period", spread)  # "per flat and month"
        elif before == "and" and _spread_over(piece) and "per" in (one.gloss for one in pieces[:at]):
            yield Piece("", piece.words)
        elif piece.words == ("in", "total") and pieces[at + 1 :] and pieces[at + 1].names and pieces[at + 1].gloss:
            yield Piece("total", ("total",), names=True)  # "the change in total debt"
        elif _is_in_label(piece, pieces):
            yield Piece(SUBJECT, piece.words, names=True)
        elif _is_effect(pieces, at, names):
            yield Piece("verb", piece.words)
        elif piece.words == ("add",) and moves:
            yield Piece("up", piece.words)
        else:
            yield Piece("", piece.words) if is_idle else piece


def _is_in_label(piece: Piece, pieces: Sequence[Piece]) -> bool:
    """In "prior period development in 2023" the year is named, so the prior period is no year of its own."""
    if piece.gloss != "earlier" or piece.words[-2:] not in (("prior", "period"), ("prior", "year"), ("prior", "years")):
        return False
    named = sum(bool(one.period) for one in pieces)
    compares = any(one.gloss in ("up", "down", "change", "versus", "and", "divided", "minus", "to") for one in pieces)
    return named > compares


def _spread_over(piece: Piece) -> Words:
    """Return "per month" for "month", or nothing if it is no such length of time."""
    return said if PER_YEAR.at(said := ("per", *piece.words), 0) else ()


def _is_effect(pieces: Sequence[Piece], at: int, names: Sequence[str]) -> bool:
    """In "how much did lapses reduce the reserve?", the lapses are asked for, and no change in them."""
    piece, around = pieces[at], [one for one in pieces[max(0, at - 1) : at + 4] if one.gloss not in ("", "to")]
    is_verb = bool(piece.words and _CAUSING.at(piece.words, 0))
    if not is_verb or [one.gloss for one in around[:3:2]] not in ([SUBJECT, SUBJECT], [SUBJECT, "total"]):
        return False
    is_line = any(word not in names for one in pieces[:at] if one.gloss == SUBJECT for word in one.words)
    return (
        is_line
        and around[1] is piece
        and any(one.gloss == "does" for one in pieces[:at])
        and "percent" not in _words(pieces)
    )


def _restated(pieces: list[Piece]) -> list[Piece]:
    """In "net cash, i.e. cash minus debt", the second wording says how. One that says no more is dropped."""
    for at in range(1, len(pieces)):
        if pieces[at - 1].gloss == "comma" and pieces[at].words and (found := _RESTATING.at(_words(pieces[at:]), 0)):
            rest = pieces[at + found[1] :]
            if any(piece.gloss in _OPERATORS for piece in rest) and sum(piece.gloss == SUBJECT for piece in rest) > 1:
                return [*(piece for piece in pieces[:at] if piece.gloss in OPEN or piece.period), *rest]
    return pieces


def _without_remark(pieces: list[Piece]) -> list[Piece]:
    """A last clause may only remark on a whole question, as in "how many members, trials included?"."""
    comma = max((at for at, piece in enumerate(pieces) if piece.gloss == "comma"), default=0)
    before, after = pieces[:comma], pieces[comma:]
    is_whole = any(piece.gloss in OPEN for piece in before) and any(piece.gloss == SUBJECT for piece in before)
    narrows = _ideas(_words(after)) & (places() | QUALIFIERS - {"free"})
    is_remark = is_whole and not narrows and all(piece.gloss in _REMARKING for piece in after)
    return [*before, *(piece for piece in after if not piece.names)] if is_remark else pieces


def _ideas(said: Sequence[str]) -> set[str]:
    return {term.idea for term in terms_of(tuple(said))}
