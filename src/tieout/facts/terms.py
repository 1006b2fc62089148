"""Words into the ideas that they stand for, so that a sentence can find a row in other words or another language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.core.cldr import territories
from tieout.core.knowledge import load_toml
from tieout.core.text import words
from tieout.facts.grammar import CUES, FILLER, Phrasebook
from tieout.taxonomy import Concept, concepts

_DATA = load_toml("tieout.facts", "glossary.toml")
WEAK, SIGNED, UNSIGNED, BURDENS, QUALIFIERS, NARROWING, _PLAIN = (
    frozenset(_DATA[kind].split())
    for kind in ("weak", "signed", "unsigned", "burdens", "qualifiers", "narrowing", "plain")
)
_IDEAS = frozenset(idea for key in (*_DATA["concepts"], *_DATA["words"]) for idea in key.split())
_ENGLISH = ("", "s", "es", "d", "ed", "ing")
_NORDIC = ("", *re.findall(r"\w+", "s n t a e en et er ar or na ns es em r ens ets erna arna orna ernas arnas ena"))
_ENDINGS = {*_ENGLISH, *_NORDIC, "ies", "ings", "y"}
_LONGEST_ENDING = max(map(len, _ENDINGS))
_NORDIC_BY_LETTER = {last[-1:]: [one for one in _NORDIC if one[-1:] in ("", last[-1:])] for last in _NORDIC}
_TELLING_CUES = ("average", "sum", "age", "word", "until")  # these are also words of labels
_SHORT_WORDS = ("of", "and", "at", "from", "the")
_KEPT = ("per", "year", "arets", "one")  # filler that tells phrases apart


class Term(NamedTuple):
    idea: str
    spelling: str  # two synonyms may be two rows of one table, so the very word counts a little more


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[Term, ...]:
    return terms_of(tuple(words(re.sub(r"\bUS\b(?!\$)", "USA", text) if "US" in text else text)))


@lru_cache(maxsize=65536)
def terms_of(folded: tuple[str, ...]) -> tuple[Term, ...]:
    found: list[Term] = []
    stems, at = [_known(word) or word for word in _telling([part for word in folded for part in _parted(word)])], 0
    while at < len(stems):
        ideas, length = _phrases().at(stems, at) or ((), 1)
        spelt = stems[at : at + length]
        if ideas:
            found += (Term(idea, idea if idea in spelt else " ".join(spelt)) for idea in ideas)
        elif stems[at] == "per" or (stems[at] not in FILLER and any(_telling(spelt))):
            found += _unlisted(stems[at])
        at += length
    return tuple(dict.fromkeys(found))


def ideas_of(runs: Iterable[tuple[str, ...]]) -> frozenset[str]:
    """Return the ideas of some runs of folded words. A phrase does not reach from one run into the next."""
    return frozenset(term.idea for run in runs for term in terms_of(run))


def is_listed(idea: str) -> bool:
    return idea in _spellings()[0]


def _telling(folded: Sequence[str]) -> Iterator[str]:
    at = 0
    while at < len(folded):
        cue, length = CUES.at(folded, at) or ("", 1)
        if not cue or cue in _TELLING_CUES:
            yield from (
                word for word in folded[at : at + length] if cue == "word" or word not in FILLER or word in _KEPT
            )
        at += length


@cache
def _entries() -> list[tuple[tuple[str, ...], tuple[str, ...], bool]]:
    """Each entry's ideas, its words, and whether it may stand in a compound."""
    named = [(key, _names_of(concepts()[id])) for key, id in _DATA["concepts"].items()]
    return [
        (tuple(key.split()), spelling, language > 0)
        for key, text in (*named, *_DATA["words"].items())
        for language, listed in enumerate(f"{key}, {text}".split("|"))
        for entry in listed.split(",")
        if (spelling := tuple(_telling(words(entry))))
    ]


def _names_of(concept: Concept) -> str:
    """Return a concept's everyday names as the glossary would list them."""
    english = len(concept.english_names)
    return f"{','.join(concept.names[:english])}|{','.join(concept.names[english:])}"


@cache
def _spellings() -> tuple[frozenset[str], dict[str, tuple[str, ...]]]:
    """The English words, and the others with their ideas."""
    english = frozenset(word for _, spelling, joins in _entries() if not joins for word in spelling)
    others = {word: () for _, spelling, joins in _entries() if joins for word in spelling}
    return english, others | {
        spelling[0]: ideas for ideas, spelling, joins in _entries() if joins and len(spelling) == 1
    }


@cache
def places() -> frozenset[str]:
    """The ideas that name a country or a region. Of a name of several words, its last."""
    last_words = {ideas[-1] for ideas in country_names()} - {"islands", "island", "republic", "region", "zone"}
    return frozenset((*last_words, *_DATA["places"].split()))


@cache
def country_names() -> frozenset[tuple[str, ...]]:
    """Each country's ideas."""
    return frozenset(_countries("en").values())


@cache
def _countries(language: str) -> dict[str, tuple[str, ...]]:
    """By each country's name in a language, its ideas."""
    english = territories("en")
    return {
        name: tuple(word for word in words(english[code]) if word != "and")
        for code, name in territories(language).items()
        if code.isalpha()
    }


@cache
def _phrases() -> Phrasebook[tuple[str, ...]]:
    countries = _countries("sv") | _countries("de") | _countries("en")
    adjectives = {  # "Kenyan", "Qatari", "Brazilian", "Japanese"
        stem + ending: ideas
        for name, ideas in _countries("en").items()
        for stem, ending in (
            (name, "n"),
            (name, "i"),
            (name, "ian"),
            (name[:-1], "ian"),
            (name, "ese"),
            (name[:-1], "ese"),
        )
    }
    countries = {word: (word,) for ideas in countries.values() for word in ideas} | countries
    entries = [*((ideas, words(name)) for name, ideas in countries.items()), *(entry[:2] for entry in _entries())]
    known = {" ".join(_known(word) or word for word in spelling): ideas for ideas, spelling in entries}
    return Phrasebook(adjectives | known)


@lru_cache(maxsize=65536)
def _known(word: str) -> str | None:
    """The glossary's form of a word."""
    english, others = _spellings()
    if word in FILLER or len(word) < 3 or _is_plain(word):
        return None
    if word.endswith("ing") and word in _IDEAS:
        return word  # "marketing" is not "market"
    singular = (word[:-3] + "y" if word.endswith("ies") else word.removesuffix(ending) for ending in _ENGLISH[1:])
    return next(
        (
            form
            for form in (*singular, word, word.removesuffix("ing") + "e" * word.endswith("ing"))
            if form in english and len(form) > 1
        ),
        None,
    ) or _inflected(word, others)


def _is_plain(word: str) -> bool:
    return word in _PLAIN or word.removesuffix("s") in _PLAIN or f"{word.removesuffix('ies')}y" in _PLAIN


def _inflected(word: str, listed: dict[str, tuple[str, ...]]) -> str | None:
    stems = [word.removesuffix(ending) for ending in _NORDIC_BY_LETTER.get(word[-1:], ("",)) if word.endswith(ending)]
    return next(
        (form for stem in stems if len(stem) > 2 for form in (stem, f"{stem}a", f"{stem}e") if form in listed), None
    )


@lru_cache(maxsize=65536)
def _unlisted(word: str) -> tuple[Term, ...]:
    """A compound's parts, or else the word without its ending."""
    if word.isdigit():
        return (Term(word, word),) if len(word) < 4 else ()
    word = word.rstrip("0123456789") if word[:4].isalpha() else word  # a footnote mark
    if _is_plain(word):
        return (Term(stem := _stem(word), stem),)
    if named := _phrases().at([_known(word) or word], 0) or _phrases().at([word.removesuffix("s")], 0):
        return tuple(Term(idea, word) for idea in named[0])
    if word in _IDEAS:  # one that the glossary has only beside another, as "equipment" is
        return (Term(word, word),)
    if _spellings()[1].get(word) == () and (alone := _alone(word)):
        return alone
    return _compound(word) or ((Term(stem := _stem(word), stem),) if len(word) > 1 else ())


def _alone(word: str) -> tuple[Term, ...]:
    """A word that the glossary has in a phrase may also be a form of one of its entries, as "skulder" is."""
    entries = {entry: ideas for entry, ideas in _spellings()[1].items() if ideas}
    known = _inflected(word, entries)
    return tuple(Term(idea, known) for idea in entries[known]) if known else ()


@lru_cache(maxsize=65536)
def _parted(word: str) -> tuple[str, ...]:
    """Two English words that have lost the space between them, as they do where a line was wrapped."""
    english = _spellings()[0]
    cuts = () if word in FILLER or _known(word) or _is_plain(word) or len(word) > 30 else range(2, len(word) - 3)
    for first, second in ((word[:cut], word[cut:]) for cut in cuts):
        if (_known(second) in english or second in FILLER) and (_known(first) in english or first in _SHORT_WORDS):
            return first, second
    return (word,)


def _compound(word: str) -> tuple[Term, ...]:
    """By the longest known head, or failing that the longest known first part. Short parts occur by chance."""
    listed = _spellings()[1]
    for cut in range(2, len(word) - 2):
        head, first = _inflected(word[cut:], listed), word[:cut]
        if head and listed[head] and (start := _part(first) or (_rest(first) if len(head) > 4 and cut > 2 else ())):
            return (*start, *(Term(idea, head) for idea in listed[head]))
    for cut in range(len(word) - 3, 4, -1):
        if listed.get(word[:cut]):
            return (*(Term(idea, word[:cut]) for idea in listed[word[:cut]]), *_rest(word[cut:].removeprefix("s")))
    return ()


def _part(first: str) -> tuple[Term, ...]:
    listed = _spellings()[1]
    known = first if first in listed else _inflected(first, listed)
    return tuple(Term(idea, known) for idea in listed[known]) if known else ()


def _rest(word: str) -> tuple[Term, ...]:
    return () if word in FILLER else _compound(word) or (Term(stem := _stem(word), stem),)


def _stem(word: str) -> str:
    """Crude, and the same for all languages. It need only treat the forms of one word alike."""
    for shortest in (4, 4, 6, 6, 6):
        cuts = range(max(shortest, len(word) - _LONGEST_ENDING), len(word))
        word = word[: next((cut for cut in cuts if word[cut:] in _ENDINGS), None)]
    return word
