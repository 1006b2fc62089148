"""The smallest part of a sentence."""

from collections.abc import Iterable
from dataclasses import dataclass

from tieout.core.periods import Period
from tieout.facts.grammar import CLASSES
from tieout.facts.prose.figures import Figure


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one takes four times as long to make
class Token:
    """`kind` is "figure", "period", "name", "word", a punctuation mark's name, or a cue's from grammar.toml."""

    kind: str
    start: int
    end: int
    words: tuple[str, ...] = ()
    period: Period | None = None
    figure: Figure | None = None
    note: str | None = None  # for a figure "points" or "times", and for a name what it is
    hedge: str | None = None
    is_denied: bool = False  # the words rule out the figure itself, as "did not reach" does and "at most" does not

    def is_in(self, word_class: str) -> bool:
        """Whether it is one word, of one of grammar.toml's classes."""
        return len(self.words) == 1 and self.words[0] in CLASSES[word_class]


def wording_of(tokens: Iterable[Token]) -> tuple[str, ...]:
    """Return the words of some tokens, with a mark for each figure and period, so that no value shows."""
    said: list[str] = []
    for token in tokens:
        if token.figure or token.period:
            said += ("#",) * bool(token.figure) + ("@",) * bool(token.period)
        said += token.words
    return tuple(said)
