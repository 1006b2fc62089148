"""What a user typed, parted into its questions, the formulas that it spells out, and how to write the answer."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from tieout.answers.definitions import definition_in, formulas_in
from tieout.answers.question import WORDING, Question, read_question
from tieout.core.text import words
from tieout.facts.grammar import FILLER, NUMBERS, Phrasebook, meanings_in
from tieout.facts.source import Source
from tieout.read.document import Passage

_MANNERS = Phrasebook(meanings_in(WORDING["manners"]))
_SCALES = Phrasebook({phrase: int(scale) for phrase, scale in meanings_in(WORDING["scales"]).items()})
_LEGAL_FORMS = frozenset(WORDING["legal_forms"].split())
_ASKING = r"\b(?:what|how|who|when|which|vad|hur|vem|vilk\w\w?|wie|wer|welche\w?)\b"
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=[^\s.]{2}\.)\s+(?=[A-ZÅÄÖ])|\n+")
_NEXT_QUESTION = re.compile(rf"(?:;|,? (?:and|och|und))\s+(?={_ASKING})", re.IGNORECASE)
_CLAUSE_END = re.compile(r"(?<=[,:;])\s+")
_ASIDE = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_ABBREVIATION = re.compile(r"[A-Z][A-Z&]{1,5}")
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_COVER = 60  # blocks
_MOST_DECIMALS = 10


@dataclass(frozen=True, slots=True)
class Manner:
    scale: int | None = None
    decimals: int | None = None


@dataclass(frozen=True, slots=True)
class Message:
    questions: tuple[Question, ...]
    manner: Manner


def read_message(text: str, owner: Sequence[str] = ()) -> Message:
    """`owner` has the names of the company that every source is about. To name it is to say nothing."""
    text = unicodedata.normalize("NFC", text)  # a Mac may type "ä" as two characters
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    defined = {sentence: found for sentence in sentences if (found := definition_in(sentence))}
    rest = [sentence for sentence in sentences if sentence not in defined] or [one.name for one in defined.values()]
    asked = [one for one in rest if one.endswith("?") or not _manners(words(one))] or rest[:1]
    if asked[-1].endswith("?") and read_question(asked[-1]).subject:  # "I am buying a flat. What is the fee?"
        asked = [one for one in asked if one.endswith("?") or re.search(r"\d", one)]
    asides = [one for one in rest if one not in asked]
    in_percent = "".join(_kept(aside) for aside in asides if not re.search(_YEAR, aside))
    plain = [_without_owner(_without_asides(part, asides) + in_percent, owner) for part in _joined(asked)]
    hints = [*(one for one in _ASIDE.findall(text) if one in asides), *re.findall("(?i)cash flow", " ".join(asides))]
    context = tuple(word for hint in hints for word in read_question(hint).subject)
    questions = list(map(read_question, plain))
    metrics = tuple(formulas_in(list(defined.values()), questions[0], _without_owner(" ".join(asked), owner)))
    said = words(text)
    names_statement = "statement" in _manners(said)
    return Message(
        tuple(replace(one, context=context, defined=metrics, names_statement=names_statement) for one in questions),
        Manner(_scale(said), _decimals(said)),
    )


def owner_of(sources: Sequence[Source]) -> list[str]:
    """By the file's name and the cover. With several sources a company's name chooses between them, so it stays."""
    if len(sources) != 1 or not sources[0].document.page_count:
        return []
    blocks = sources[0].document.blocks[:_COVER]
    lines = [words(block.text) for block in blocks if isinstance(block, Passage) and block.content.page == 1]
    names = [line for line in lines if len(line) < 8 and _LEGAL_FORMS.intersection(line)]
    stem = [word for word in words(PurePath(sources[0].name).stem) if not word.isdecimal()]
    return [
        "".join(name[start:end])
        for name in (*names, stem[:1])
        for start in range(1 + bool(name and name[0] in FILLER | _LEGAL_FORMS))
        for end in range(start + 1, len(name) + 1)
    ]


def _manners(said: Sequence[str]) -> set[str]:
    return {found[0] for at in range(len(said)) if (found := _MANNERS.at(said, at))}


def _joined(sentences: Sequence[str]) -> Iterator[str]:
    """A sentence that asks nothing belongs to the question beside it, and one sentence may hold two questions."""
    for part in re.findall(r"[^?]+\?(?:[^?]+$)?|[^?]+$", " ".join(sentences)) or [""]:
        first, *others = _NEXT_QUESTION.split(part.strip())
        is_whole = re.search(_ASKING, first, re.IGNORECASE) and not re.search("between|mellan|zwischen", first)
        yield from (first, *others) if is_whole else (part.strip(),)


def _without_asides(sentence: str, asides: list[str]) -> str:
    """Brackets and clauses that only instruct are moved to `asides`."""

    def kept(text: str, is_aside: object) -> str | None:
        if not is_aside or re.search(_ASKING, re.sub(r"(?i)^when \w+(?:ly|ing)\b", "", text), re.IGNORECASE):
            return None
        asides.append(text)
        return _kept(text) or " "

    sentence = _ASIDE.sub(
        lambda found: kept(found[1], _manners(words(found[1])) or _ABBREVIATION.fullmatch(found[1])) or found[0],
        sentence,
    )
    clauses = _CLAUSE_END.split(sentence)
    asking = next((at for at, one in enumerate(clauses) if re.match(_ASKING, one, re.IGNORECASE)), 0)
    leads = asking if any(_manners(words(one)) for one in clauses[:asking]) else 0  # "Given the balance sheet, what"
    said = (kept(one, at < leads or (clauses[1:] and _only_instructs(one))) or one for at, one in enumerate(clauses))
    return " ".join(said).strip()


def _only_instructs(clause: str) -> bool:
    """ "According to the balance sheet" does, and "debt on the balance sheet" does not."""
    manners = _manners(words(clause))
    is_bare = "lines" in manners or not set(read_question(clause).subject) - {"cash", "flow"}
    return bool(manners - {"lines", "statement"}) or ("statement" in manners and is_bare)


def _kept(aside: str) -> str:
    """What of an aside bears on the value."""
    years = "".join(f" {year}" for year in re.findall(_YEAR, aside))
    return years + " in percent" * bool(re.search(r"percent|pro[cz]ent|%", aside, re.IGNORECASE))


def _without_owner(sentence: str, owner: Sequence[str]) -> str:
    """A name is known by its capital, so that "water" stays in a question about a water company."""
    found = list(re.finditer(r"[^\W_]+", sentence))
    for first, word in enumerate(found):
        for last in range(min(len(found), first + 5) - 1, first - 1, -1) if not word[0].islower() else ():
            if "".join(words(sentence[word.start() : found[last].end()])) in owner and (first or last):
                return f"{sentence[: word.start()]}the company{sentence[found[last].end() :]}"
    return sentence


def _scale(said: Sequence[str]) -> int | None:
    return next((found[0] for at in range(len(said)) if (found := _SCALES.at(said, at))), None)


def _decimals(said: Sequence[str]) -> int | None:
    for at in range(len(said)):
        manner = (_MANNERS.at(said, at) or ("",))[0]
        if manner == "whole":
            return 0
        if manner == "decimals" and at:
            count = said[at - 1]
            number = int(count) if count.isdecimal() else (NUMBERS.at([count], 0) or (1,))[0]
            return min(number, _MOST_DECIMALS)
    return None
