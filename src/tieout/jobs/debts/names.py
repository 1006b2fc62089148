"""People's names in running text, where in German every noun has a capital too."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.core.text import bare
from tieout.jobs.debts.spots import Spot, is_common
from tieout.language.cues import folded

TO_NAME = re.compile(r"[\s:./(\"'-]*(?:(?:ist|is|ar|in|allein|dr|prof|med|die|der|firma|the)\b[\s.:]*)*,? ?")
_PARTICLES = "von|van|der|den|de|zu|af|al|el|di|da|dos|del|bin|la|le"
_WORD = r"(?:[OD]')?[A-Z][a-z]\w*(?:-[A-Za-z]\w+)*|[A-Z]{3,}(?:-[A-Z]+)?\b(?![-/]\d)|[A-Z]\.(?= [A-Z])"
_CAPITALISED = re.compile(rf"(?=[A-Z])(?<![\w@./-])(?:{_WORD})(?:(?: (?:{_PARTICLES})){{0,2}},? (?:{_WORD}))*")
_PART = re.compile(r"[^\s,]+")
_OWNS = re.compile(r"(?<=s) (?:\w*(?:skuld|konto|arende|lan\b|kredit)|lan|fordr)")  # a Swedish genitive
_BEFORE_A_TITLE = ("debtor", "salutation", "staff", "creditor", "former_creditor", "farewell")
_MOST_WORDS = 4
_Words = Sequence[re.Match[str]]


class NameSpan(NamedTuple):
    """`name` has the first name first, and `lead` is the key of spots.toml whose words lead to it."""

    name: str
    start: int
    end: int
    lead: str | None


def mentions_in(spot: Spot) -> Iterator[NameSpan]:
    text = spot.piece.text.text
    for run in _CAPITALISED.finditer(bare(text)):
        for name in _names_among(list(_PART.finditer(text, *run.span())), text):
            start, end = name[0].start(), name[-1].end()
            end -= bool(_OWNS.match(spot.piece.folded, end))
            lead = _lead(spot, start)
            first, comma, rest = text[start:end].partition(", ")
            is_surname = sum(not word.islower() for word in first.split()) == 1
            given, *others = rest.split() or [""]
            if others and is_given(given) and not is_given(others[-1]):  # "Well, Ann Lisk"
                yield NameSpan(rest, end - len(rest), end, lead)
            elif comma and is_surname and lead != "salutation" and "," not in rest:
                yield NameSpan(f"{rest} {first}", start, end, lead)
            elif len(first.split()) <= _MOST_WORDS:
                yield NameSpan(first, start, start + len(first), lead)


@lru_cache(maxsize=4096)
def is_given(word: str) -> bool:
    return _spelt_alike(folded(word).partition("-")[0]) in _GIVEN


def _spelt_alike(name: str) -> str:
    return name.replace("oe", "o").replace("ue", "u")


_GIVEN = frozenset(map(_spelt_alike, load_toml("tieout.jobs.debts", "names.toml")["given"].split()))


def _names_among(words: _Words, text: str) -> Iterator[_Words]:
    """Stretches of capitalised words that are no common ones."""
    while words:
        name: _Words = list(takewhile(lambda word: _may_be_name(word[0]), words))
        given = next((at for at, word in enumerate(name) if is_given(word[0])), 0)
        if given and _adjoin(name[given - 1], name[given]) and (name[given + 1 :] or given > 1):
            words, name = words[given:], name[given:]  # "Vergleich Udo Behr"
        if len(name) == 1 < len(words) and is_given(name[0][0]) and _adjoin(*words[:2]):
            name = words[:2]  # after a given name, even a common word is a surname
        name = name[:2] if _runs_on(name, text) else name
        words = words[len(name) or 1 :]
        while name and name[-1][0].islower():
            name = name[:-1]
        if name and not name[0][0].islower():
            yield name


def _may_be_name(word: str) -> bool:
    return word.islower() or "." in word or is_given(word) or not is_common(word)


def _adjoin(first: re.Match[str], second: re.Match[str]) -> bool:
    return second.start() == first.end() + 1


def _runs_on(name: _Words, text: str) -> bool:
    """Whether the third word is the sentence's next noun."""
    if len(name) != 3 or not is_given(name[0][0]) or is_given(name[1][0]):
        return False
    return name[1][0].istitle() and "." not in name[1][0] and text[name[2].end() :][:2].strip().isalpha()


def _lead(spot: Spot, start: int) -> str | None:
    """Of "Dear Mr" and "Debtor: Mr", the first word tells more. A comma ends a greeting."""
    lead = spot.lead(start, TO_NAME)
    title = next((cue for cue in reversed(spot.cues) if cue.end <= start), None) if lead == "title" else None
    earlier = spot.lead(title.start, TO_NAME) if title else None
    lead = earlier if earlier in _BEFORE_A_TITLE else lead
    if lead == "salutation" and spot.piece.folded.endswith(", ", 0, title.start if title else start):
        return "title" if title else None
    return lead
