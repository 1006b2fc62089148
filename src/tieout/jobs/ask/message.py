"""What a user typed, parted into its questions, the formulas that it spells out, and how to write the answer."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.text import words
from tieout.facts.grammar import NUMBERS, Phrasebook, meanings_in
from tieout.jobs.ask.definitions import definition_in, formulas_in, in_symbols
from tieout.jobs.ask.filler_words import without_filler
from tieout.jobs.ask.question import WORDING, Question, read_question
from tieout.match.entities import companies_named
from tieout.match.index import Index

_MANNERS = Phrasebook(meanings_in(WORDING["manners"]))
_SCALES = Phrasebook({phrase: int(scale) for phrase, scale in meanings_in(WORDING["scales"]).items()})
_ASKING = r"\b(?:what|how|who|when|which|vad|hur|vem|vilk\w\w?|wie|wer|welche\w?)\b"
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=[^\s.]{2}\.)\s+(?=[A-ZÅÄÖ])|\n+")
_NEXT_QUESTION = re.compile(rf"(?:;|,? (?:and|och|und))\s+(?={_ASKING})", re.IGNORECASE)
_CLAUSE_END = re.compile(r"(?<=[,:;])\s+")
_ASIDE = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_OPERATOR = re.compile(r" [-*/+×] |\bdivided by\b")
_ABBREVIATION = re.compile(r"[A-Z][A-Z&]{1,5}")
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_MOST_DECIMALS = 10


@dataclass(frozen=True, slots=True)
class AnswerFormat:
    scale: int | None = None
    decimals: int | None = None


@dataclass(frozen=True, slots=True)
class Message:
    questions: tuple[Question, ...]
    format: AnswerFormat


def read_message(text: str, index: Index) -> Message:
    text = unicodedata.normalize("NFC", text)  # a Mac may type "ä" as two characters
    text = _with_formula_apart(text)
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    defined = {sentence: found for sentence in sentences if (found := definition_in(sentence))}
    rest = [sentence for sentence in sentences if sentence not in defined] or [one.name for one in defined.values()]
    asked = [one for one in rest if one.endswith("?") or not _manners(words(one))] or rest[:1]
    if asked[-1].endswith("?") and read_question(asked[-1]).subject:  # "I am buying a flat. What is the fee?"
        asked = [one for one in asked if one.endswith("?") or re.search(r"\d", one)]
    asides = [one for one in rest if one not in asked]
    in_percent = "".join(_kept(aside) for aside in asides if not re.search(_YEAR, aside))
    plain = [_without_owner(_without_asides(part, asides) + in_percent, index) for part in _joined(asked)]
    hints = [*(one for one in _ASIDE.findall(text) if one in asides), *re.findall("(?i)cash flow", " ".join(asides))]
    context = tuple(word for hint in hints for word in read_question(hint).subject)
    questions = [read_question(one, index.calendar) for one in plain]
    metrics = tuple(formulas_in(list(defined.values()), questions[0], _without_owner(" ".join(asked), index)))
    said = words(text)
    names_statement = "statement" in _manners(said)
    questions = [replace(one, typed=text) for one in questions]
    return Message(
        tuple(replace(one, context=context, defined=metrics, names_statement=names_statement) for one in questions),
        AnswerFormat(_scale(said), _decimals(said)),
    )


def _with_formula_apart(text: str) -> str:
    """Return "What is cover (EBIT over interest)?" as "What is cover? It is defined as: EBIT over interest."."""
    for found in _ASIDE.finditer(text):
        sentence = f"It is defined as: {found[1]}."
        pieces = definition.pieces if (definition := definition_in(sentence)) else ()
        rest = text[: found.start()] + text[found.end() :]
        is_formula = pieces and all(read_question(piece).subject for piece in pieces[::2])
        if is_formula and text.rstrip().endswith("?") and not _OPERATOR.search(rest):  # or it is a term of a longer one
            is_named = without_filler(read_question(rest)).subject
            lead = text[: found.start()].rpartition(" ")[0]  # without the word that the bracket explains
            return f"{rest} {sentence}" if is_named else f"{lead} {in_symbols(pieces)}{text[found.end() :]}"
    return text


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


def _without_owner(sentence: str, index: Index) -> str:
    """With one entity, to name it is to say nothing. With several its name chooses, so each gets one spelling."""
    for entity, start, end in reversed(list(companies_named(sentence, index))):
        sentence = f"{sentence[:start]}{entity.short_name if index.rival_entities else 'the company'}{sentence[end:]}"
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
