"""The words that give a sentence its structure, from grammar.toml."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from tieout.core.knowledge import load_toml
from tieout.core.patterns import lazy
from tieout.core.text import words

_DATA = load_toml("tieout.facts", "grammar.toml")
Meaning = TypeVar("Meaning")


class Phrasebook(Generic[Meaning]):
    """Phrases of one or more words, each with a meaning."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self._by_first: dict[str, dict[tuple[str, ...], Meaning]] = {}
        for phrase, meaning in meanings.items():
            said = tuple(words(phrase))
            self._by_first.setdefault(said[0], {})[said] = meaning
        self.first_words = frozenset(self._by_first)
        # Most words that may begin a phrase are followed by none of its second words.
        self._longest: dict[tuple[str, ...], int] = {}
        for said in (said for phrases in self._by_first.values() for said in phrases if len(said) > 1):
            self._longest[said[:2]] = max(len(said), self._longest.get(said[:2], 0))

    def at(self, folded: Sequence[str], start: int) -> tuple[Meaning, int] | None:
        """The longest phrase that starts at a word: its meaning, and how many words it has."""
        if not (phrases := self._by_first.get(folded[start])):
            return None
        said = tuple(folded[start : start + self._longest.get(tuple(folded[start : start + 2]), 1)])
        while said and said not in phrases:
            said = said[:-1]
        return (phrases[said], len(said)) if said else None


def _entries(text: str) -> Iterator[str]:
    return (entry.strip() for entry in re.findall(r"(?:[^,{]|\{[^}]*\})+", text))


def _forms(entry: str) -> list[str]:
    before, endings, after = re.findall(r"([^{]*)(?:\{([^}]*)\})?(.*)", entry, re.DOTALL)[0]
    return [before + ending + rest for ending in endings.split(",") for rest in (_forms(after) if after else [""])]


def meanings_in(table: Mapping[str, str]) -> dict[str, str]:
    """Each phrase of a table's lists, with the name of its list."""
    return {form: name for name, text in table.items() for entry in _entries(text) for form in _forms(entry)}


def _pairs(kind: str) -> list[tuple[str, str]]:
    sides = (entry.split("/") for entry in _entries(_DATA["opposites"][kind]))
    return [pair for up, down in sides for pair in zip(_forms(up), _forms(down), strict=True)]


def _number_words() -> dict[str, int]:
    found: dict[str, int] = {}
    for ones, tens in zip(_DATA["numbers"]["ones"], _DATA["numbers"]["tens"], strict=True):
        found |= {word: value for value, word in enumerate(ones.split()) if word[0] != "-"}
        for ten, big in enumerate(tens.split(), 2):
            found[big] = 10 * ten
            for one, small in enumerate(ones.replace("-", "").split()[1:10], 1):
                found |= dict.fromkeys((f"{big} {small}", big + small, f"{small}und{big}"), 10 * ten + one)
    hundreds = [(word, value) for word, value in found.items() if 0 < value < 10]
    for hundred in _DATA["numbers"]["hundred"].split():
        found |= {f"{word}{space}{hundred}": 100 * value for word, value in hundreds for space in ("", " ")}
    return found | {"a hundred": 100, "a dozen": 12}


def _either(patterns: Sequence[str]) -> re.Pattern[str]:
    """Join patterns into one. Those that begin with a word test for that once, which is several times quicker."""
    at_word = "|".join(pattern.removeprefix(r"\b") for pattern in patterns if pattern.startswith(r"\b"))
    others = [pattern for pattern in patterns if not pattern.startswith(r"\b")]
    return lazy("|".join([rf"\b(?:{at_word})", *others] if at_word else others))


FILLER = frozenset(words(_DATA["filler"]))
CLASSES = {name: frozenset(words(text)) for name, text in _DATA["classes"].items()}
CUES = Phrasebook(
    {word: cue for pair in _pairs("direction") for word, cue in zip(pair, ("up", "down"), strict=True)}
    | {word: "change" for pair in _pairs("merit") for word in pair}
    | dict.fromkeys(meanings_in(_DATA["per"]), "per")
    | meanings_in(_DATA["cues"])
)
SIGNS = Phrasebook({word: sign for pair in _pairs("sign") for word, sign in zip(pair, (1, -1), strict=True)})
MERITS = Phrasebook({word: sign for pair in _pairs("merit") for word, sign in zip(pair, (1, -1), strict=True)})
PER_YEAR = Phrasebook({phrase: int(count) for phrase, count in meanings_in(_DATA["per"]).items()})
STEPS = Phrasebook(meanings_in(_DATA["steps"]))
HEDGES = Phrasebook(meanings_in(_DATA["hedges"]))
NUMBER_WORDS = {" ".join(words(spelt)): value for spelt, value in _number_words().items()}
NUMBERS = Phrasebook(NUMBER_WORDS)
SHARES, GROWTHS = Phrasebook(meanings_in(_DATA["shares"])), Phrasebook(meanings_in(_DATA["growths"]))
_BOTH_WAYS = [way for kind in _DATA["opposites"] for pair in _pairs(kind) for way in (pair, pair[::-1])]
NAMES = {kind: _either(patterns) for kind, patterns in _DATA["names"].items()}


def opposite_of(phrase: str, in_english: bool) -> str | None:
    """English comes first in the lists, which settles a word such as "sank" that two languages have."""
    found = [other for word, other in _BOTH_WAYS if words(word) == words(phrase)]
    return found[0 if in_english else -1] if found else None
